import { hasEnded } from '../../core/task/task.ts';
import type { Environment } from '../../files/environment.ts';
import { listWorktrees, removeCleanWorktrees, type Worktree } from '../../git/worktrees.ts';
import { repositoryOf } from '../../results/repository.ts';
import type { Project } from '../../store/project.ts';
import { searchTask } from '../../store/records/tasks.ts';

/** Removes the clean worktrees of tasks that have ended. */
export function pruneWorktrees(project: Project, env: Environment): Promise<void> {
  return removeCleanWorktrees(repositoryOf(project, env), ({ taskId, agent }) => {
    const task = searchTask(project, taskId, agent);
    if (typeof task === 'string') return task === 'gone' && {};
    return hasEnded(task) && { startedAt: task.start?.commit };
  });
}

export function worktreesOf(project: Project, env: Environment): Promise<Worktree[]> {
  return listWorktrees(repositoryOf(project, env));
}
