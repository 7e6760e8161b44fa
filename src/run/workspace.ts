// Where a run works: in the project, or in its task's worktree.
import { relative, resolve } from 'node:path';
import type { Ending } from '../core/outcome/ending.ts';
import { isFinal, verdictOf } from '../core/outcome/verdict.ts';
import { closeWorktree, openWorktree } from '../git/worktrees.ts';
import type { RunEvent, RunSpec, Supervisor } from './spec.ts';

export async function openWorkspace({ projectDir, worktree }: RunSpec, _signal?: AbortSignal): Promise<string> {
  return worktree ? openWorktree(projectDir, worktree.env, { id: worktree.taskId, agent: worktree.agent }) : projectDir;
}

/** A worktree is kept for as long as its task may go on. */
export async function* closeWorkspace(
  { projectDir, worktree }: RunSpec,
  supervisor: Supervisor,
  { folder, written, ending }: { folder: string; written: readonly string[]; ending: Ending },
): AsyncGenerator<RunEvent> {
  if (!worktree) return;
  const keep = !isFinal(verdictOf(ending, await supervisor.standing()));
  const outputs = [...worktree.outputs, ...written.map((path) => relative(folder, resolve(folder, path)))];
  const task = { id: worktree.taskId, agent: worktree.agent };
  yield { type: 'worktree', worktree: await closeWorktree(projectDir, worktree.env, task, { keep, outputs }) };
}
