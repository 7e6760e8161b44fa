// However `accept` dies, the repository is merged or untouched, and the same command then finishes the job.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ownProgram } from '../../src/process/installation.ts';
import { findOnPath } from '../../src/process/path.ts';
import { put } from '../sandbox/furnish.ts';
import { isAlive } from '../support/processes.ts';
import { eventually } from '../support/sandbox.ts';
import { type Rig, repositoryWithCoder } from './rig.ts';

/** A change of two files, a base that has moved, and uncommitted work of the owner's. */
async function waitingChange() {
  const box = await repositoryWithCoder({ files: { 'a.txt': 'one\n', 'b.txt': 'two\n', 'z.txt': 'last\n' } });
  const id = await box.change('echo more >> a.txt; echo more >> z.txt', { verify: 'true' });
  const { head } = (await box.show(id)).change;
  box.commit('moved.txt', 'moved\n');
  box.write('b.txt', 'mine\n');
  const look = () => [
    box.git('log', '-1', '--format=%P', 'main'),
    box.git('status', '--porcelain'),
    ...['a', 'b', 'z'].map((name) => box.read(`${name}.txt`)),
  ];
  const untouched = look();
  const merged = [`${box.git('rev-parse', 'main')} ${head}`, 'M b.txt', 'one\nmore\n', 'mine\n', 'last\nmore\n'];
  const saved = join(box.root, 'saved');
  execFileSync('cp', ['-a', box.dir, saved]);
  const command = ['accept', id, '--head', head, '--yes'];
  return {
    ...box,
    command,
    accepting: (env = {}) => box.start(command, { env }),
    /** Gives whether it was merged. If so it is finished, and then set back for the next kill. */
    async expectWhole() {
      expect([untouched, merged]).toContainEqual(look());
      if (look()[0] === untouched[0]) return false;
      await box.accept(id, { head });
      expect([look(), (await box.task(id)).ruling.state, box.branches()]).toEqual([merged, 'accepted', []]);
      expect(box.git('worktree', 'list').split('\n')).toHaveLength(1);
      rmSync(box.dir, { recursive: true });
      execFileSync('cp', ['-a', saved, box.dir]);
      return true;
    },
  };
}

const untilEnded = (box: Rig, file: string) =>
  eventually(() => !isAlive(Number(readFileSync(join(box.root, file), 'utf8'))));

test('killed as any one of its git commands starts', { timeout: 900_000 }, async () => {
  const box = await waitingChange();
  const [shims, calls] = [join(box.root, 'shims'), join(box.root, 'calls')];
  const counts = `echo >> ${calls}; if [ $(wc -l < ${calls}) -eq $NTH ]; then echo $$ > ${box.root}/pid; kill -9 $PPID; fi`;
  // Those that only look are left out, which changes no state that a kill can meet.
  const looks =
    '*" rev-parse "*|*" remote"|*" merge-base "*|*" for-each-ref "*|*" ls-files "*|*" cat-file "*|*" list "*|*" var "*';
  put(
    join(shims, 'git'),
    `#!/bin/sh\ncase " $*" in ${looks}) ;; *) ${counts};; esac\nexec ${findOnPath('git', box.env)} "$@"\n`,
  );
  const outcomes = [];
  for (let nth = 1; ; nth++) {
    rmSync(calls, { force: true });
    const { code } = await box.accepting({ PATH: `${shims}:${box.env.PATH}`, NTH: String(nth) }).done;
    if (code !== null) {
      expect([code, await box.expectWhole()]).toEqual([0, true]);
      break;
    }
    await untilEnded(box, 'pid');
    outcomes.push(await box.expectWhole());
  }
  expect(new Set(outcomes)).toEqual(new Set([false, true]));
});

test("killed with its process group while git is halfway through the checkout's files", async () => {
  const box = await waitingChange();
  const killer = join(box.root, 'killer');
  // Git has written a.txt by the time that it filters z.txt. The filter goes on only once aweek is dead.
  const kills = `read aweek < ${box.root}/aweek; echo $PPID > ${box.root}/pid; kill -9 -$aweek
    while kill -0 $aweek 2>/dev/null; do sleep 0.05; done`;
  put(killer, `#!/bin/sh\nif [ "$PWD" = ${box.dir} ]; then ${kills}; fi\nexec cat\n`);
  box.write('.git/info/attributes', 'z.txt filter=killer\n');
  box.git('config', 'filter.killer.smudge', killer);
  // It leads a group, as a shell's job does, all of which Ctrl-C or a closed terminal ends.
  const [node, script] = ownProgram('aweek');
  const child = spawn(node, [script, ...box.command], { cwd: box.dir, env: box.env, detached: true, stdio: 'ignore' });
  put(join(box.root, 'aweek'), `${child.pid}\n`);
  expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
  await untilEnded(box, 'pid');
  expect(await box.expectWhole()).toBe(true);
});

test('killed at any write to its own data', { timeout: 900_000 }, async () => {
  const box = await waitingChange();
  const witness = join(box.root, 'witness');
  const preload = `--require ${JSON.stringify(join(import.meta.dirname, '../support/write-faults.cjs'))}`;
  for (let nth = 1; ; nth++) {
    rmSync(witness, { force: true });
    const fault = JSON.stringify({ program: 'aweek.js', nth, fault: 'kill', witness });
    await box.accepting({ NODE_OPTIONS: preload, TEST_WRITE_FAULT: fault }).done;
    await box.expectWhole();
    if (!existsSync(witness)) return expect(nth).toBeGreaterThan(2);
  }
});
