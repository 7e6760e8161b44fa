// Starting a process that cannot outlive its starter, and that leaves no descendant behind.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { finished } from 'node:stream/promises';
import type { Environment } from '../files/environment.ts';
import { ownProgram } from './installation.ts';
import type { ProcessIdentity } from './process-table.ts';
import { identify, MARK_VARIABLE, ProcessFamily } from './processes.ts';

/** The guard is an idle shell. It starts Node to run bin/guard.ts only if its pipe closes before `released` arrives. */
const GUARD = `read -r pid started
while read -r line; do [ "$line" = released ] && exit; groups=$line; done
exec "$@" "$pid" "$started" "$groups"`;
/** How often the run's process groups are recorded. Far sooner than a system reuses a process id. */
const SURVEY_MS = 2000;
/** How long to wait for output that an untraceable orphan keeps open. */
const DRAIN_MS = 2000;

export interface Exit {
  exitCode: number | null;
  signal: string | null;
}

export interface Guarded {
  child: ChildProcessWithoutNullStreams;
  /** Absent if the child had already exited when it was looked up. */
  identity?: ProcessIdentity;
  /** Resolves once the child has exited, its descendants are gone and its output has ended. */
  ended: Promise<Exit>;
  /** Records the current descendants, so that they are still found after their parents exit. */
  noteDescendants(): void;
  /** Ends the child and its descendants. */
  end(): Promise<Exit>;
}

/** Rejects with the system's error when the program cannot be started. Read stdout and stderr with output.ts at once. */
export async function spawnGuarded(
  [program, ...args]: readonly [string, ...string[]],
  { folder, env, mark }: { folder: string; env: Environment; mark: string },
): Promise<Guarded> {
  // Both are detached, so that a signal to the starter's process group reaches neither.
  const guard = spawn('/bin/sh', ['-c', GUARD, 'aweek-guard', ...ownProgram('guard'), mark], {
    cwd: '/',
    env: {},
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  await once(guard, 'spawn');
  guard.stdin.on('error', ignoreClosedPipe);
  let child: ChildProcessWithoutNullStreams;
  try {
    child = spawn(program, args, { cwd: folder, env: { ...env, PWD: folder, [MARK_VARIABLE]: mark }, detached: true });
    await once(child, 'spawn');
  } catch (error) {
    guard.stdin.end('\nreleased\n');
    throw error;
  }
  const pid = child.pid as number;
  const identity = identify(pid);
  guard.stdin.write(`${pid} ${identity?.started ?? ''}\n`);
  child.stdin.on('error', ignoreClosedPipe);

  const family = new ProcessFamily({ mark, root: identity });
  const survey = (...options: Parameters<ProcessFamily['survey']>): void => {
    try {
      family.survey(...options);
    } catch {
      // Listing processes can fail for a moment, as when `ps` cannot start. The run's end lists them again.
    }
  };
  const surveys = setInterval(() => {
    survey(true);
    guard.stdin.write(`${family.groups.join()}\n`);
  }, SURVEY_MS).unref();
  const ended = once(child, 'exit').then(async ([exitCode, signal]): Promise<Exit> => {
    clearInterval(surveys);
    family.adoptGroup(pid);
    await family.end();
    guard.stdin.end('released\n');
    const outputs = [child.stdout, child.stderr];
    await Promise.allSettled(outputs.map((output) => finished(output, { signal: AbortSignal.timeout(DRAIN_MS) })));
    for (const output of outputs) output.destroy();
    return { exitCode, signal };
  });
  return {
    child,
    identity,
    ended,
    noteDescendants: () => survey(),
    end: async () => {
      if (child.exitCode === null && child.signalCode === null) await family.end();
      return ended;
    },
  };
}

/** A process may exit without reading its input. Its exit says what happened. */
function ignoreClosedPipe(): void {}
