// Where a run works: in the project, or in its task's worktree.
import { relative, resolve } from 'node:path';
import type { Ending } from '../core/outcome/ending.ts';
import { isFinal, verdictOf } from '../core/outcome/verdict.ts';
import { GIT_DEADLINE_SEC } from '../git/git.ts';
import { closeWorktree, openWorktree } from '../git/worktrees.ts';
import type { RunEvent, RunSpec, Supervisor } from './spec.ts';

/** How long a run that has been stopped may still take to count its changes. */
const GRACE_MS = 10_000;

/** A large checkout can take minutes, so it may take as long as the run itself may. */
export async function openWorkspace(
  { projectDir, worktree, limitsSec }: RunSpec,
  signal?: AbortSignal,
): Promise<string> {
  if (!worktree) return projectDir;
  const { projectId, env, taskId, agent } = worktree;
  return openWorktree({ projectDir, projectId, env, signal, deadlineSec: limitsSec.run }, { id: taskId, agent });
}

/** A worktree is kept for as long as its task may go on. */
export async function* closeWorkspace(
  { projectDir, worktree, limitsSec }: RunSpec,
  supervisor: Supervisor,
  { folder, written, ending }: { folder: string; written: readonly string[]; ending: Ending },
): AsyncGenerator<RunEvent> {
  // Git cannot be asked at the project's old place.
  if (!worktree || supervisor.signal.reason?.for === 'moved') return;
  const { projectId, env, taskId, agent } = worktree;
  const keep = !isFinal(verdictOf(ending, await supervisor.standing()));
  const outputs = [...worktree.outputs, ...written.map((path) => relative(folder, resolve(folder, path)))];
  const deadlineSec = Math.min(GIT_DEADLINE_SEC, limitsSec.run);
  const repository = { projectDir, projectId, env, deadlineSec, signal: afterGrace(supervisor.signal) };
  yield { type: 'worktree', worktree: await closeWorktree(repository, { id: taskId, agent }, { keep, outputs }) };
}

function afterGrace(signal: AbortSignal): AbortSignal {
  const later = new AbortController();
  const start = (): void => void setTimeout(() => later.abort(), GRACE_MS).unref();
  if (signal.aborted) start();
  else signal.addEventListener('abort', start);
  return later.signal;
}
