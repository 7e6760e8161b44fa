// The one way to run git. A filter, a credential helper or a dead disk can hang it, so it always has a deadline.
import { AweekError } from '../core/errors.ts';
import { SECOND } from '../core/time/instant.ts';
import { formatDuration } from '../core/time/time.ts';
import type { Environment } from '../files/environment.ts';
import { randomSuffix } from '../files/ids.ts';
import { describeExit, runProgram } from '../process/command.ts';

const DEADLINE_SEC = 60;
const MAX_OUTPUT_BYTES = 2 ** 26;

// An agent may have edited the repository's hooks, and these commands run outside its access level.
const SAFELY = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false', '-c', 'core.quotePath=false'];

export interface GitOptions {
  env: Environment;
  deadlineSec?: number;
  signal?: AbortSignal;
  stdin?: string;
}

/** Gives what git printed. It rejects with `EGIT_HUNG` at the deadline, and with `EGIT` and git's own words otherwise. */
export async function git(folder: string, options: GitOptions, ...args: string[]): Promise<string> {
  const { deadlineSec = DEADLINE_SEC, ...rest } = options;
  const timeoutMs = deadlineSec * SECOND;
  const request = { ...rest, folder, timeoutMs, mark: `git-${randomSuffix()}`, maxOutputBytes: MAX_OUTPUT_BYTES };
  const result = await runProgram(['git', ...SAFELY, ...args], request);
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
