// The heartbeat's work on results: opening pull requests, noticing merges made with git, and removing expired data.
import { isOpenChange } from '../../core/result/state.ts';
import { hasEnded, type Task } from '../../core/task/task.ts';
import type { Environment } from '../../files/environment.ts';
import { removeTree } from '../../files/folders.ts';
import { exists, listFolder } from '../../files/text-file.ts';
import { gitIn } from '../../git/commits.ts';
import { unlessRefused } from '../../git/git.ts';
import { worktreesFolder } from '../../git/locate.ts';
import { adoptBranches, noticeGit } from '../../results/decided-in-git.ts';
import { isDueForPullRequest, publishUnasked } from '../../results/publish.ts';
import { repositoryOf } from '../../results/repository.ts';
import { RESULTS_LOCK } from '../../results/rulings.ts';
import { keptCommits, versionsFolder } from '../../results/versions.ts';
import { clearMergeFolders } from '../../run/recheck.ts';
import { tryLock } from '../../store/locks.ts';
import type { Project } from '../../store/project.ts';
import { agentFolder, agentSlugs } from '../../store/records/agents.ts';
import { searchTask } from '../../store/records/tasks.ts';

export async function followChanges(project: Project, env: Environment, open: readonly Task[]): Promise<void> {
  for (const task of open) if (isDueForPullRequest(project, task)) await publishUnasked(project, env, task);
  await noticeGit(project, env, open);
}

/** Once a day. With a `cutoff`, it also drops the earlier versions and discarded work of tasks that were over by then. */
export async function tidyResults(project: Project, env: Environment, cutoff?: string): Promise<void> {
  const isOver = (id: string, agent?: string): boolean => {
    const task = cutoff ? searchTask(project, id, agent) : 'unknown';
    // Another project may share the repository, so the refs of a task that is not found stay.
    if (typeof task === 'string') return false;
    return hasEnded(task) && !isOpenChange(task) && (task.ruling?.at ?? task.endedAt ?? '') < (cutoff ?? '');
  };
  for (const agent of agentSlugs(project))
    for (const id of listFolder(project.path(`${agentFolder(agent)}/versions`)))
      if (isOver(id, agent)) removeTree(versionsFolder(project, { id, agent }));

  const repository = repositoryOf(project, env);
  const lock = exists(worktreesFolder(repository)) && tryLock(project.lockFile(RESULTS_LOCK));
  if (!lock) return;
  try {
    await clearMergeFolders(repository);
    await adoptBranches(project, env);
    for (const [id, refs] of (await unlessRefused(keptCommits(repository))) ?? [])
      if (isOver(id))
        await gitIn({ ...repository, stdin: refs.map((ref) => `delete ${ref}\n`).join('') }, 'update-ref', '--stdin');
  } finally {
    lock.release();
  }
}
