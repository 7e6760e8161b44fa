import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepository } from '../support/repository.ts';
import { type SandboxOptions, sandbox } from '../support/sandbox.ts';
import { bash, report, steps } from '../support/scripted-model.ts';

/** Notes its calls. `pr view` answers with the file `state` beside it. */
const STAND_IN_GH = `#!/bin/sh
here=$(dirname "$0")
[ "$1" = pr ] || exit 0
[ "$2" = view ] && { printf '{"state":"%s"}' "$(cat "$here/state")"; exit; }
[ -e "$here/broken" ] && { echo 'To get started, run gh auth login' >&2; exit 4; }
printf '%s\\0' "$@" >> "$here/calls"; printf '\\001' >> "$here/calls"
echo OPEN > "$here/state"
echo https://github.example/shop/pull/$(tr -cd '\\001' < "$here/calls" | wc -c | tr -d ' ')
`;

export interface RigOptions extends SandboxOptions {
  files?: Record<string, string>;
  agent?: object;
}

/** A repository on `main`, with the isolated agent `coder`. */
export async function repositoryWithCoder({
  files = { 'a.txt': 'one\n', 'b.txt': 'two\n' },
  agent,
  ...options
}: RigOptions = {}) {
  const box = await sandbox(options);
  await box.hire('coder', { access: 'shell', ...agent });
  await box.aweek.manage.configure({ agent: 'coder', isolation: 'worktree' });
  box.write('.git/info/exclude', '.claude\n.opencode\n');
  const gitIn = makeRepository(box, files);
  const git = (...args: string[]) => gitIn(box.dir, ...args);
  git('branch', '-M', 'main');
  const does = (command: string) => {
    box.model.script = steps(bash(command), report('done', 'Changed it.'), 'Done.');
  };
  const tools = join(box.root, 'tools');
  return {
    ...box,
    git,
    gitIn,
    does,
    /** Has a task run the command to its end. */
    async change(command: string, task = {}) {
      does(command);
      const id = await box.plan('coder', task);
      await box.tick();
      return id;
    },
    /** The owner commits a file. */
    commit(path: string, text: string) {
      box.write(path, text);
      git('add', path);
      git('commit', '-qm', `Change ${path}`);
      return git('rev-parse', 'HEAD');
    },
    show: (id: string) => box.aweek.results.show({ id }),
    accept: (id: string, more = {}) => box.aweek.results.accept({ id, confirmed: true, ...more }),
    discard: (id: string) => box.aweek.results.discard({ id, confirmed: true }),
    inbox: async () => (await box.aweek.inbox.list()).items.map(({ kind, taskId }) => `${kind} ${taskId}`),
    branches: () => git('for-each-ref', '--format=%(refname:short)', 'refs/heads/aweek').split('\n').filter(Boolean),
    /** All that the owner could notice of their repository. */
    state: () => [
      git('for-each-ref', 'refs/heads'),
      git('status', '--porcelain'),
      git('diff'),
      git('diff', '--cached'),
      git('stash', 'list'),
    ],
    /** A bare `origin` that has `main`, and a stand-in for `gh`. */
    addRemote() {
      const remote = join(box.root, 'remote.git');
      git('init', '-q', '--bare', '-b', 'main', remote);
      git('remote', 'add', 'origin', remote);
      git('push', '-qu', 'origin', 'main');
      mkdirSync(tools, { recursive: true });
      writeFileSync(join(tools, 'gh'), STAND_IN_GH);
      chmodSync(join(tools, 'gh'), 0o755);
      box.env.PATH = `${tools}:${box.env.PATH}`;
      return {
        folder: remote,
        git: (...args: string[]) => gitIn(remote, ...args),
        tell: (file: 'state' | 'broken', text = '') => writeFileSync(join(tools, file), text),
        pullRequests: () => {
          const calls = existsSync(join(tools, 'calls')) ? readFileSync(join(tools, 'calls'), 'utf8') : '';
          return calls
            .split('\x01')
            .filter(Boolean)
            .map((call) => call.split('\0').slice(2, -1));
        },
      };
    },
  };
}

export type Rig = Awaited<ReturnType<typeof repositoryWithCoder>>;

/** A daily routine whose next occurrence `night` runs. The clock starts on a Monday. */
export async function nightly(box: Rig, more = {}) {
  await box.aweek.routines.add({
    agent: 'coder',
    title: 'Bump',
    prompt: 'Bump the dependencies.',
    cron: '0 3 * * *',
    ...more,
  });
  let day = 1;
  return async function night() {
    day += 1;
    box.moveClock(`2026-06-0${day}T03:01+02:00`);
    await box.tick();
    const { runs } = await box.aweek.runs.list({ agent: 'coder' });
    return runs[0].taskId as string;
  };
}

export const MONDAY = '2026-06-01T12:00+02:00';
