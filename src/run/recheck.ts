// A task's check, run again on a commit that no run has made: its change merged with a base that has moved.
import { join } from 'node:path';
import type { CheckResult } from '../core/outcome/ending.ts';
import { listFolder } from '../files/text-file.ts';
import { gitIn } from '../git/commits.ts';
import { type Repository, stateFolder } from '../git/locate.ts';
import { removeWorktree } from '../git/worktrees.ts';
import { describeExit } from '../process/command.ts';
import { type Actor, runAsAgent } from './agent-command.ts';
import { provision } from './provision.ts';
import type { RunSpec } from './spec.ts';

export interface Recheck {
  commit: string;
  baseTip: string;
  command: string;
  setup?: string;
  limitsSec: RunSpec['limitsSec'];
}

/** Only one may run at a time in a project. */
export async function recheck(
  actor: Actor,
  repository: Repository,
  { commit, baseTip, command, setup, limitsSec }: Recheck,
): Promise<CheckResult> {
  const path = join(stateFolder(repository, 'merges'), actor.id);
  const withRunDeadline = { ...repository, deadlineSec: limitsSec.run };
  try {
    await gitIn(withRunDeadline, 'worktree', 'add', '--detach', path, commit);
    await provision(actor, withRunDeadline, { path, setup, trusted: baseTip });
    const folder = join(path, await gitIn(repository, 'rev-parse', '--show-prefix')).replace(/\/$/, '');
    const ran = await runAsAgent(actor, { command, folder, limitSec: limitsSec.command });
    return {
      flaws: ran.exitCode === 0 ? [] : [`\`${command}\` ${describeExit(ran)}.`],
      output: `${ran.stdout}${ran.stderr}`,
    };
  } finally {
    await clearMergeFolders(repository);
  }
}

/** Includes folders left by a check that was killed. */
export async function clearMergeFolders(repository: Repository): Promise<void> {
  const folder = stateFolder(repository, 'merges');
  for (const name of listFolder(folder)) await removeWorktree(repository, join(folder, name));
}
