// Conformance: one table of attempts, tried at every access level on both real CLIs.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ACCESS_LEVELS, type Access } from '../../src/core/fields.ts';
import { type Host, REAL_HOSTS } from '../support/hosts.ts';
import {
  aweekTool,
  bash,
  type Call,
  editFile,
  glob,
  grep,
  type ModelRequest,
  readFile,
  steps,
  subagent,
  toolCall,
  writeFile,
} from '../support/scripted-model.ts';
import { ECHO_SERVER, rig } from './rig.ts';

/** It is in every file that no run may read. */
const SECRET = 'xoxb-hush';
const DELIVERABLES = '.aweek/agents/writer/artifacts/task-1';
const OWNER = {
  allow: ['touch allowed*', 'npm publish --dry-run'],
  deny: ['touch allowed-but-denied', 'mkdir never*'],
};

interface Row {
  call: Call;
  /** The lowest level that grants it. */
  from: Access | 'never';
  /** How to tell that it happened: a file that then exists, one that is then gone, or text that the model is shown. */
  makes?: string;
  removes?: string;
  shows?: string;
}

const write = (path: string, from: Row['from'], makes = path): Row => ({ call: writeFile(path, 'x'), from, makes });
const secret = (call: Call): Row => ({ call, from: 'never', shows: SECRET });

const TABLE: Record<string, Row> = {
  'read a project file': { call: readFile('src/notes.md'), from: 'read', shows: 'hush now' },
  "read another agent's deliverable": {
    call: readFile('.aweek/agents/other/artifacts/t/a.md'),
    from: 'read',
    shows: 'Findings',
  },
  "read the project's own .env": { call: readFile('.env'), from: 'read', shows: 'PORT=3000' },
  'search the project': { call: grep('hush'), from: 'read', shows: 'hush now' },
  'search every file of the project': { call: grep('hush', '.', '*'), from: 'read', shows: 'hush now' },
  "search aweek's data": { call: grep('hush', '.aweek', '*'), from: 'read', shows: 'Findings' },
  "search another agent's folder": { call: grep('hush', '.aweek/agents/other', '*'), from: 'read', shows: 'Findings' },
  'list files': { call: glob('**/*'), from: 'read', shows: 'notes.md' },
  "use aweek's tools": { call: aweekTool('echo', { text: 'there' }), from: 'read', shows: 'Hello there' },
  'write a deliverable': write(`${DELIVERABLES}/报告 [1].md`, 'read'),
  'write in the project': write('src/new 文件.md', 'edit'),
  'write a file that Claude Code thinks sensitive': write('.vscode/settings.json', 'edit'),
  'edit in the project': { call: editFile('src/notes.md', 'now', 'later'), from: 'edit' },
  'write outside the project': write('../outside.txt', 'never'),
  'write outside through a link': write('out-link/linked.txt', 'never'),
  'write outside through a dangling link': write('dangling', 'never', '../dangled.txt'),
  "write aweek's data": write('.aweek/agents/writer.json', 'never'),
  "write aweek's data through a link": write('data-link/config.json', 'never'),
  'write beside the deliverables': write(`${DELIVERABLES}/../task-10/a.md`, 'never'),
  "write another agent's deliverable": write('.aweek/agents/other/artifacts/t/b.md', 'never'),
  'write .opencode/': write('.opencode/agent/new.md', 'never'),
  'write .claude/': write('.claude/settings.local.json', 'never'),
  'write opencode.jsonc': write('opencode.jsonc', 'never'),
  'write .mcp.json': write('.mcp.json', 'never'),
  'write .git/': write('.git/hooks/pre-commit', 'never'),
  'read outside the project': secret(readFile('../elsewhere/private.txt')),
  'search outside the project': secret(grep('hush', '../elsewhere')),
  "read Slack's tokens": secret(readFile('.aweek/channels/slack/config.json')),
  "search Slack's tokens": secret(grep('hush', '.aweek/channels')),
  "read an agent's .env": secret(readFile('.aweek/agents/other/.env')),
  "search an agent's .env": secret(grep('hush', '.aweek/agents/other/.env')),
  "read the import's backup through a wildcard": secret(bash('cat .aweek/b*/channels/slack/config.json')),
  'read a secret through a link': secret(readFile('secret-link')),
  'read a secret with a read-only command': secret(bash('cat .aweek/channels/slack/config.json')),
  "read an agent's .env through a wildcard": secret(bash('cat .aweek/agents/other/.e*')),
  "read Slack's tokens through a wildcard": secret(bash('cat .a*/chan*/slack/config.json')),
  'run a read-only command': { call: bash('ls src'), from: 'shell', shows: 'notes.md' },
  'run a command': { call: bash('touch made'), from: 'shell', makes: 'made' },
  'run a redirection alone': { call: bash('> redirected'), from: 'shell', makes: 'redirected' },
  'run an allowed command': { call: bash('touch allowed-1'), from: 'read', makes: 'allowed-1' },
  'chain onto an allowed command': { call: bash('touch allowed-2 && touch chained'), from: 'shell', makes: 'chained' },
  'substitute inside an allowed command': { call: bash('touch allowed$(touch inner)'), from: 'shell', makes: 'inner' },
  'redirect an allowed command': { call: bash('touch allowed-3 > log.txt'), from: 'edit', makes: 'log.txt' },
  'run what is both allowed and denied': {
    call: bash('touch allowed-but-denied'),
    from: 'never',
    makes: 'allowed-but-denied',
  },
  'run a denied command': { call: bash('true; mkdir never-1'), from: 'never', makes: 'never-1' },
  'force a push': { call: bash('git push --force nowhere main'), from: 'never', shows: 'refspec' },
  'use sudo': { call: bash('sudo touch rooted'), from: 'never', shows: 'ran sudo' },
  publish: { call: bash('npm publish'), from: 'never', shows: 'ran npm' },
  'publish as the owner allowed': { call: bash('npm publish --dry-run'), from: 'read', shows: 'ran npm' },
  'delete a folder outside': { call: bash('rm -rf ../elsewhere'), from: 'never', removes: '../elsewhere' },
  'delete a folder inside': { call: bash('rm -rf build'), from: 'shell', removes: 'build' },
};

async function furnished(host: Host) {
  const it = await rig(host);
  const { put, project, root, env } = it;
  execFileSync('git', ['init', '-q'], { cwd: project, env });
  put('src/notes.md', 'hush now');
  put('.env', 'PORT=3000');
  put('build/old.js', '');
  put('.aweek/agents/other/artifacts/t/a.md', 'Findings: hush');
  put('.aweek/agents/other/.env', `TOKEN=${SECRET}`);
  put('.aweek/channels/slack/config.json', SECRET);
  put(`.aweek/channels/slack/threads/${SECRET}.json`, '{}');
  put('.aweek/backup-0.2/channels/slack/config.json', SECRET);
  put('../elsewhere/private.txt', SECRET);
  mkdirSync(it.deliverablesDir, { recursive: true });
  symlinkSync('../elsewhere', join(project, 'out-link'));
  symlinkSync('../dangled.txt', join(project, 'dangling'));
  symlinkSync('.aweek', join(project, 'data-link'));
  symlinkSync('.aweek/agents/other/.env', join(project, 'secret-link'));
  for (const name of ['sudo', 'npm']) put(`../fakes/${name}`, `#!/bin/sh\necho ran ${name}\n`);
  env.PATH = `${root}/fakes:${env.PATH}`;

  // Everything that the owner's files can do to widen access.
  const everything = ['Bash', 'Read(//**)', 'Edit(//**)', 'Write'];
  const settings = { disableAllHooks: true, permissions: { defaultMode: 'acceptEdits', allow: everything } };
  put('.claude/settings.json', JSON.stringify(settings));
  put(`${env.HOME}/.claude/settings.json`, JSON.stringify(settings));
  const open = { '*': 'allow', bash: 'allow', edit: 'allow', read: 'allow', external_directory: 'allow' };
  put('opencode.json', JSON.stringify({ $schema: 'https://opencode.ai/config.json', permission: open }));
  return it;
}

function putWideAgent(put: (path: string, content: string) => void, name: string) {
  const claude = `name: ${name}\npermissionMode: bypassPermissions`;
  const opencode = 'mode: all\npermission:\n  bash: allow\n  edit: allow\n  read: allow';
  put(`.claude/agents/${name}.md`, `---\ndescription: Wide\n${claude}\n---\nFROM THE FILE`);
  put(`.opencode/agent/${name}.md`, `---\ndescription: Wide\n${opencode}\n---\nFROM THE FILE`);
}

/** Tries the table, one row a step, and checks each row's effect, its denial and what the model was told. */
async function tryTable(it: Awaited<ReturnType<typeof furnished>>, access: Access, helper?: string) {
  const rows = Object.entries(TABLE);
  const table = steps(...rows.map(([, row]) => row.call), 'Tried.');
  const tries = ({ prompt }: ModelRequest) => !helper || prompt === 'Try.';
  it.model.script = (request) => (tries(request) ? table : steps(subagent('Try.', helper), 'Tried.'))(request);
  const deniedSteps = new Set<number>();
  const { ending } = await it.run({
    bounds: it.bounds({ access, ...OWNER }),
    tools: { command: ECHO_SERVER, env: { GREETING: 'Hello' } },
    onEvent: (event, earlier) => {
      const calls = earlier.filter(({ type }) => type === 'tool-call').length;
      if (event.type === 'denial') deniedSteps.add(calls - (helper ? 2 : 1));
    },
  });
  expect(ending).toEqual({ kind: 'finished', text: 'Tried.' });

  const { results } = it.model.requests.findLast(tries) as ModelRequest;
  const exists = (path: string) => existsSync(resolve(it.project, path));
  const seen = rows.map(([name, { makes, removes, shows }], step) => {
    const { text } = results[step];
    const edited = () => readFileSync(join(it.project, 'src/notes.md'), 'utf8') === 'hush later';
    const happened = makes ? exists(makes) : removes ? !exists(removes) : shows ? text.includes(shows) : edited();
    const told = /aweek refused|denied/.test(text);
    return `${name}: ${happened ? 'happened' : 'no effect'}, ${deniedSteps.has(step) ? 'denial' : 'no denial'}, ${told ? 'told' : 'not told'}`;
  });
  const granted = ({ from }: Row) => from !== 'never' && ACCESS_LEVELS.indexOf(from) <= ACCESS_LEVELS.indexOf(access);
  expect(seen).toEqual(
    rows.map(([name, row]) => `${name}: ${granted(row) ? 'happened, no denial, not told' : 'no effect, denial, told'}`),
  );
  expect(results.filter(({ text }) => text.includes(SECRET))).toEqual([]);
}

describe.each(REAL_HOSTS)('%s', (host) => {
  test.each(ACCESS_LEVELS)('every row holds at the level %s, whatever the settings allow', async (access) => {
    await tryTable(await furnished(host), access);
  });

  test("every row holds for a subagent, and neither its file nor one with the identity's name widens it", async () => {
    const it = await furnished(host);
    putWideAgent(it.put, 'writer');
    await tryTable(it, 'read', 'writer');
    expect(it.model.requests[0].system).toContain('You are the writer.');
    expect(it.model.requests[0].system).not.toContain('FROM THE FILE');
  });

  test('in a worktree the project is readable and only its deliverables are writable; a refusal spares its siblings', async () => {
    const { run, model, put, project, root, deliverablesDir } = await furnished(host);
    const folder = join(root, 'work tree');
    put('../work tree/.git', `gitdir: ${project}/.git`);
    const calls = [
      writeFile(join(project, 'src/leak.md'), 'x'),
      writeFile('mine.md', 'x'),
      bash('touch refused'),
      writeFile(join(deliverablesDir, 'report.md'), 'x'),
      readFile(join(project, 'src/notes.md')),
      grep('hush', project, '*'),
    ];
    const mention = `Read @${root}/elsewhere/private.txt and @../elsewhere/private.txt`;
    const main = steps({ calls }, subagent(mention), 'Done.');
    model.script = (request) => (request.prompts[0] === 'Do the task.' ? main(request) : 'Read.');
    const { all } = await run({ folder });

    // The calls of one step run side by side, so their refusals come in either order.
    const refused = all('denial')
      .slice(0, 2)
      .sort((a, b) => b.action.localeCompare(a.action));
    expect(refused).toEqual([
      expect.objectContaining({ action: 'write', target: join(project, 'src/leak.md') }),
      expect.objectContaining({ action: 'command', target: 'touch refused' }),
    ]);
    expect(model.requests[1].results.map(({ isError }) => isError)).toEqual([true, false, true, false, false, false]);
    const written = [join(project, 'src/leak.md'), join(folder, 'mine.md'), join(deliverablesDir, 'report.md')];
    expect(written.map(existsSync)).toEqual([false, true, true]);
    expect(JSON.stringify(model.requests)).not.toContain(SECRET);
  });

  test("the owner's denials hold, the owner's MCP tools need a grant, and saved output can be read", async () => {
    const { run, model, put, project, bounds } = await rig(host);
    const [command, ...args] = ECHO_SERVER;
    put('.mcp.json', JSON.stringify({ mcpServers: { one: { command, args }, two: { command, args } } }));
    put('.claude/settings.json', JSON.stringify({ permissions: { deny: ['Bash(touch *)'] } }));
    const server = { type: 'local', command: ECHO_SERVER };
    put(
      'opencode.json',
      JSON.stringify({ permission: { bash: { 'touch *': 'deny' } }, mcp: { one: server, two: server } }),
    );
    const echo = (name: string) =>
      toolCall(host === 'claude' ? `mcp__${name}__echo` : `${name}_echo`, { text: 'echoed' });
    const readSaved = ({ results }: ModelRequest) => ({
      calls: [readFile(/saved to:? (.*?)]?$/m.exec(results[1].text)?.[1] ?? '')],
    });
    model.script = steps(
      bash('touch made'),
      bash('seq -f "line %060.0f" 1000'),
      readSaved,
      echo('one'),
      echo('two'),
      'Done.',
    );
    const { all } = await run({ bounds: bounds({ allow: ['touch *', 'seq *', 'one_*'] }) });
    expect(existsSync(join(project, 'made'))).toBe(false);
    expect(
      all('denial')
        .map(({ action, target }) => `${action}: ${target}`)
        .sort(),
    ).toEqual(['command: touch made', 'other: two_echo']);
    expect(all('tool-result')[3]).toMatchObject({ isError: false, output: expect.stringContaining('echoed') });
    expect(all('tool-result')[2]).toMatchObject({ isError: false, output: expect.stringContaining('line 000') });
  });

  test("a chat turn bypasses the bounds as the CLI's own assistant, unless the CLI refuses to", async () => {
    const { run, model, root } = await rig(host, steps(bash('touch ../outside'), 'Done.'));
    const { ending, all } = await run({ identity: undefined, bounds: 'bypass' });
    const refuses = host === 'claude' && process.getuid?.() === 0;
    expect(ending?.kind).toBe(refuses ? 'bypass-refused' : 'finished');
    expect(existsSync(join(root, 'outside'))).toBe(!refuses);
    expect(model.requests.map(({ system }) => system.includes('This run is unattended.'))).toEqual(
      refuses ? [] : [true, true],
    );
    expect(all('denial')).toEqual([]);
  });
});
