// The one way to run git. A filter, a credential helper or a dead disk can hang it, so it always has a deadline.
import { AweekError, codeOf } from '../core/errors.ts';
import { SECOND } from '../core/time/instant.ts';
import { formatDuration } from '../core/time/time.ts';
import type { Environment } from '../files/environment.ts';
import { randomSuffix } from '../files/ids.ts';
import { type CommandResult, describeExit, runProgram } from '../process/command.ts';

export const GIT_DEADLINE_SEC = 60;
const MAX_OUTPUT_BYTES = 2 ** 26;

export const SETTINGS = [
  // An agent may have edited the repository's hooks, and these commands run outside its access level.
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  // Files that an agent leaves in the project could otherwise pass for a repository, with settings of its own.
  'safe.bareRepository=explicit',
  'core.quotePath=false',
  // It would refuse to commit an agent's file for its line endings.
  'core.safecrlf=false',
  // It would outlive the command, and be ended with it.
  'maintenance.auto=false',
  // A relative path to a worktree would lead nowhere once the project has moved.
  'worktree.useRelativePaths=false',
].flatMap((setting) => ['-c', setting]);

export interface GitOptions {
  env: Environment;
  deadlineSec?: number;
  signal?: AbortSignal;
  stdin?: string;
  /** Longer output keeps its start and its end. Unset, output that is too long is an error. */
  keepBytes?: number;
}

/** Gives what git printed. It rejects with `EGIT_HUNG` at the deadline, and with `EGIT` and git's own words otherwise. */
export async function git(folder: string, options: GitOptions, ...args: string[]): Promise<string> {
  return (await runGit(folder, options, args, [0])).stdout.trimEnd();
}

/** For a command that answers with the exit code 0 or 1, and whose output must stay as it is. */
export function askGit(folder: string, options: GitOptions, ...args: string[]): Promise<CommandResult> {
  return runGit(folder, options, args, [0, 1]);
}

/** Undefined if git refused. A git that hangs is no answer, so that rejects. */
export function unlessRefused<Result>(work: Promise<Result>): Promise<Result | undefined> {
  return work.catch((error: unknown) => (codeOf(error) === 'EGIT' ? undefined : Promise.reject(error)));
}

/** The entries that a command printed under `-z`. */
export const entriesOf = (output: string): string[] => output.split('\0').filter(Boolean);

async function runGit(folder: string, options: GitOptions, args: string[], answers: number[]): Promise<CommandResult> {
  const { deadlineSec = GIT_DEADLINE_SEC, env, signal, stdin, keepBytes } = options;
  const timeoutMs = deadlineSec * SECOND;
  const request = { folder, signal, stdin, timeoutMs, maxOutputBytes: keepBytes ?? MAX_OUTPUT_BYTES };
  const result = await runProgram(['git', ...SETTINGS, ...args], {
    ...request,
    env: { ...env, GIT_TERMINAL_PROMPT: '0' },
    mark: `git-${randomSuffix()}`,
  });
  if (answers.includes(result.exitCode ?? -1) && (keepBytes || !result.truncated)) return result;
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
