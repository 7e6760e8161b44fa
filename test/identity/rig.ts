import { execFileSync } from 'node:child_process';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { stopEverything } from '../../src/heartbeat/stop.ts';
import { createAweek } from '../../src/skills/registry.ts';
import { Project } from '../../src/store/project.ts';
import { makeRepository } from '../support/repository.ts';
import type { Sandbox } from '../support/sandbox.ts';
import { aweekTool, bash, steps } from '../support/scripted-model.ts';

/** The project as it is seen in another folder. */
function at(box: Sandbox, dir: string) {
  const cli = (...args: string[]) => box.cli(args, { cwd: dir });
  onTestFinished(() => void stopEverything(new Project(dir), box.env).catch(() => {}));
  return {
    dir,
    cli,
    aweek: createAweek({ projectDir: dir, env: box.env }),
    async tick() {
      const { code, stderr } = await cli('heartbeat', '--wait');
      if (code !== 0) throw new Error(`The heartbeat failed: ${stderr}`);
    },
  };
}

export function move(box: Sandbox, name = 'renamed', from = box.dir) {
  renameSync(from, join(box.root, name));
  return at(box, join(box.root, name));
}

export function copy(box: Sandbox, name = 'copy') {
  execFileSync('cp', ['-a', box.dir, join(box.root, name)]);
  return at(box, join(box.root, name));
}

/** Leaves an isolated task blocked on a question, with an uncommitted file in its worktree. */
export async function blockInWorktree(box: Sandbox) {
  const gitIn = makeRepository(box);
  await box.hire('coder', { access: 'shell' });
  box.model.script = steps(bash('echo draft > draft.txt'), aweekTool('ask_owner', { question: 'Go on?' }), 'Asked.');
  const id = await box.plan('coder', { isolation: 'worktree' });
  await box.tick();
  const [worktree] = (await box.aweek.runs.worktrees()).worktrees;
  return { id, worktree, gitIn };
}
