// The one way to run git. A filter, a credential helper or a dead disk can hang it, so it always has a deadline.
import { AweekError } from '../core/errors.ts';
import { SECOND } from '../core/time/instant.ts';
import { formatDuration } from '../core/time/time.ts';
import type { Environment } from '../files/environment.ts';
import { randomSuffix } from '../files/ids.ts';
import { describeExit, runProgram } from '../process/command.ts';

export const GIT_DEADLINE_SEC = 60;
const MAX_OUTPUT_BYTES = 2 ** 26;

const SETTINGS = [
  // An agent may have edited the repository's hooks, and these commands run outside its access level.
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  // Files that an agent leaves in the project could otherwise pass for a repository, with settings of its own.
  'safe.bareRepository=explicit',
  'core.quotePath=false',
  // A relative path to a worktree would lead nowhere once the project has moved.
  'worktree.useRelativePaths=false',
].flatMap((setting) => ['-c', setting]);

export interface GitOptions {
  env: Environment;
  deadlineSec?: number;
  signal?: AbortSignal;
  stdin?: string;
}

/** Gives what git printed. It rejects with `EGIT_HUNG` at the deadline, and with `EGIT` and git's own words otherwise. */
export async function git(folder: string, options: GitOptions, ...args: string[]): Promise<string> {
  const { deadlineSec = GIT_DEADLINE_SEC, env, signal, stdin } = options;
  const timeoutMs = deadlineSec * SECOND;
  const request = { folder, env, signal, stdin, timeoutMs, maxOutputBytes: MAX_OUTPUT_BYTES };
  const result = await runProgram(['git', ...SETTINGS, ...args], { ...request, mark: `git-${randomSuffix()}` });
  if (result.exitCode === 0 && !result.truncated) return result.stdout.trimEnd();
  const command = `\`git ${args.slice(0, 2).join(' ')}\` in ${folder}`;
  if (result.timedOut)
    throw new AweekError(
      'EGIT_HUNG',
      `${command} did not end within ${formatDuration(timeoutMs)}.`,
      'Run it yourself to see what it waits for. A filter in .gitattributes, such as LFS, is a common cause.',
    );
  const cause = result.stderr.trim() || `${command} ${result.truncated ? 'printed too much' : describeExit(result)}.`;
  throw new AweekError('EGIT', cause, `Run ${command} yourself to see more.`);
}
