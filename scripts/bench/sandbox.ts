// What the sandbox adds to a command, through the shell that an agent's CLI is given.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { scopeOf } from '../../src/runners/policy/files.ts';
import type { Bounds } from '../../src/runners/runner.ts';
import { Confinement } from '../../src/runners/sandbox/confinement.ts';
import { type Figure, inMs, type Row } from './figure.ts';
import { bareNode, compare, elapsed, median } from './measure.ts';

const ROUNDS = 21;
const FILES = 1000;
const COMMIT = 'echo $RANDOM >> file-0 && git commit -qam more && echo ran';

export const sandbox: Row = async (root) => {
  const home = mkdtempSync(join(root, 'sandbox-'));
  const [projectDir, worktree] = [join(home, 'project'), join(home, 'worktree')];
  const env = { HOME: home, PATH: '/usr/bin:/bin' };
  const run = async (shell: string, command: string, cwd: string): Promise<string> =>
    (await promisify(execFile)(shell, ['-c', command], { cwd, env })).stdout;
  mkdirSync(projectDir);
  for (let file = 0; file < FILES; file++) writeFileSync(join(projectDir, `file-${file}`), `${file}\n`);
  const identity = 'git config user.name Bench && git config user.email bench@example.test';
  const first = `git init -q && ${identity} && git add -A && git commit -qm first`;
  await run('bash', `${first} && git worktree add -q -b aweek/bench/task ../worktree`, projectDir);
  const [node] = await compare(bareNode({ dir: home, env }));

  async function measure(work: string, folder: string, command: string): Promise<Figure> {
    const bounds: Bounds = { access: 'edit', allow: [], deny: [], projectDir, sandbox: { hosts: ['example.test'] } };
    const request = { env, folder, mark: randomUUID() };
    const confinement = await Confinement.open({ runner: 'claude', request, scope: scopeOf(bounds, request, []) });
    const timed = (shell: string): Promise<number> =>
      elapsed(async () => assert.equal(await run(shell, command, folder), 'ran\n'));
    try {
      // The library loads while the CLI starts.
      await timed(confinement.shell);
      const added: number[] = [];
      for (let round = 0; round < ROUNDS; round++) added.push((await timed(confinement.shell)) - (await timed('bash')));
      const ms = median(added);
      const target: Figure['target'] = command === COMMIT ? undefined : ['150 ms', ms < 150];
      return { work, measured: `${inMs(ms)} more`, cost: { ms }, node, target };
    } finally {
      await confinement.close();
    }
  }
  return [
    await measure('A sandboxed command', projectDir, 'echo ran'),
    await measure('The same in a worktree', worktree, 'echo ran'),
    await measure('A sandboxed commit', worktree, COMMIT),
  ];
};
