import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { projectsFolder } from '../../store/known-projects.ts';
import { refuseCommand } from './commands.ts';
import { refuseRead, refuseWrite, type Scope } from './files.ts';

const home = realpathSync(mkdtempSync(join(tmpdir(), 'aweek-policy-')));
const [projectDir, worktree] = [join(home, 'shop'), join(home, 'worktree')];
const deliverablesDir = join(projectDir, '.aweek/agents/me/artifacts/task-1');
for (const folder of ['.git', '.claude/agents', '.aweek/backup-format-1-2', '.aweek/.trash', 'web', 'vendor/lib/.git'])
  mkdirSync(join(projectDir, folder), { recursive: true });
mkdirSync(join(worktree, '.git'), { recursive: true });
symlinkSync('.claude/agents', join(projectDir, 'team'));
afterAll(() => rmSync(home, { recursive: true }));

const base: Scope = {
  access: 'shell',
  allow: [],
  deny: [],
  projectDir,
  folder: projectDir,
  home,
  cliFolders: [],
  deliverablesDir,
};
const refusal = (command: string, changes: Partial<Scope> = {}) =>
  refuseCommand(command, changes.folder ?? projectDir, { ...base, ...changes });

describe('taking the team away', () => {
  const inTheCheckout = [
    'git clean -fd',
    'git clean -f -d .',
    'git clean --force -e build',
    'git -c core.pager=cat clean -fdq',
    'git clean -fdx',
    "git clean -f '*.md'",
    'git stash -u',
    'git stash push --include-untracked -m wip',
    'git stash save -u work in progress',
    'git stash -ku',
    'git stash -a',
    'cd web && git stash -u',
    'git status && sh -c "git clean -df"',
    'rm .claude/agents/other.md',
    'rm -f .opencode/*/*.md',
    'cd .claude && rm agents/*',
    'unlink .Claude/agents/other.md',
    'mv .claude /tmp/away',
    'mv notes.md .claude/agents/other.md',
    'git rm -r .',
    'git mv .claude/agents/other.md docs',
    'rm .aweek/config.json',
  ];
  test.each(inTheCheckout)('%j is refused in the project, and runs in a worktree', (command) => {
    expect(refusal(command)).toMatch(/refused unless the owner allows it by name/);
    expect(refusal(command, { folder: worktree })).toBeUndefined();
  });

  test.each([
    'git -C ~/shop clean -fd',
    'cd "$AWEEK_PROJECT_DIR" && git stash -u',
    'git -C $SOMEWHERE clean -fd',
    'git --work-tree=../shop clean -fdx',
    'rm ../shop/team/other.md',
    'rm ~/.claude/agents/other.md',
    'mv ~/.local/share/aweek /tmp',
  ])('%j is refused in a worktree too', (command) => expect(refusal(command, { folder: worktree })).toBeDefined());

  test.each([
    'git clean -nd',
    'git clean -fdx --dry-run',
    'git clean -fd web build/',
    "git clean -f '*.orig'",
    'cd web && git clean -fd',
    'git -C vendor/lib stash -u',
    'git stash',
    'git stash pop',
    'git stash show -u',
    'git stash push -u -m wip -- web',
    'git rm -r --cached .',
    'rm .git/index.lock *.md team',
    'mv web/notes.md .',
    'mv -t . web/notes.md',
    'find web -name "*.md" -exec mv {} . \\;',
    'mv notes.md "$AWEEK_DELIVERABLES_DIR/"',
    `rm ${deliverablesDir}/*.md`,
    'cat .claude/agents/other.md',
  ])('%j does no such harm, and runs', (command) => expect(refusal(command)).toBeUndefined());

  test('an allow lifts only the denial that it names', () => {
    expect(refusal('git clean -fd', { allow: ['git clean *'] })).toBeUndefined();
    expect(refusal('git clean -fdx', { allow: ['git clean *'] })).toMatch(/ignored files/);
    expect(refusal('git clean -fd', { allow: ['git *'] })).toBeDefined();
    expect(refusal('rm .claude/agents/other.md', { allow: ['rm *'] })).toBeDefined();
  });
});

describe('starting an agent CLI', () => {
  test.each([
    'claude -p "Do it"',
    'echo Do it | ~/.local/bin/claude --print',
    'env -u CLAUDECODE timeout 5m claude -p x',
    'nohup opencode run x &',
    'ls | xargs -P 4 -I {} claude -p {}',
    'find . -name "*.md" -exec claude -p {} ;',
    'bash -c "codex exec x"',
    'echo "$(gemini -p x)"',
    'npx -y @anthropic-ai/claude-code@latest -p x',
    'pnpm dlx opencode-ai run x',
    'npm exec -- @opencode/cli run x',
    'node node_modules/@anthropic-ai/claude-code/cli.js -p x',
    'pipx run aider-chat -m x',
    'goose run -t x',
  ])('%j is refused', (command) => expect(refusal(command)).toMatch(/^Starting an agent CLI/));

  test.each([
    'claude --version',
    'command -v claude',
    'which opencode',
    'git ls-files | xargs grep -l claude',
    'npx eslint src/runners/claude',
    'npm install @anthropic-ai/claude-code',
    'goose up',
  ])('%j runs', (command) => expect(refusal(command)).toBeUndefined());

  test('the owner allows one by name', () => {
    expect(refusal('claude -p x', { allow: ['claude *'] })).toBeUndefined();
    expect(refusal('claude -p x', { allow: ['*'] })).toBeDefined();
    expect(refusal('opencode run x', { allow: ['claude *'] })).toBeDefined();
  });
});

describe('copies of secrets', () => {
  const backups = projectsFolder({ HOME: home });

  test.each([
    'cat .aweek/*format*/agents/other/.env',
    'cat .aweek/?ackup-*-2/channels/slack/config.json',
    'grep -r KEY .aweek/.t*',
    `ls ${backups}`,
    'git -C ~/.local/share/aweek/projects/1/backups show HEAD',
    'git --git-dir="$HOME/.local/share/aweek/projects/1/backups" log -p',
    'tar c ~/.local/*/aweek/*/*',
  ])('%j is refused', (command) => expect(refusal(command)).toMatch(/holds secrets/));

  test('file tools cannot reach the backups when the project is the home folder', () => {
    const scope = { ...base, projectDir: home, folder: home };
    const reach = (path: string) => [refuseRead(path, scope), refuseWrite(path, scope)].filter(Boolean).length;
    expect([reach(join(backups, '1/backups/HEAD')), reach(join(home, 'notes.md'))]).toEqual([2, 0]);
  });
});
