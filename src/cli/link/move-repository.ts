// The part of a move that no backup holds: the branches that the team's work is on, or starts from.
import { withoutLogin } from '../../core/team/address.ts';
import { currentBranch, gitIn, settingOf } from '../../git/commits.ts';
import { unlessRefused } from '../../git/git.ts';
import { locate } from '../../git/locate.ts';
import { topOf } from '../../git/own-work.ts';
import { checkoutAt, snapshotOf } from '../../git/work.ts';
import { repositoryOf } from '../../results/repository.ts';
import type { Warning } from '../../service/job.ts';
import { readConfig } from '../../store/config.ts';
import type { Project } from '../../store/project.ts';
import { agentSlugs } from '../../store/records/agents.ts';
import { badlyEndedTasks, openChanges, unfinishedTasks } from '../../store/records/tasks.ts';
import { checkoutIn, refsIn } from './commits.ts';
import type { Server } from './connection.ts';
import { sendCommits } from './exchange.ts';

/** `prefix` is the project's folder inside its repository. It is absent outside one. */
export async function repositoryToMove({ dir }: Project): Promise<{ prefix?: string }> {
  const checkout = checkoutIn(dir);
  return (await topOf(checkout)) ? { prefix: await gitIn(checkout, 'rev-parse', '--show-prefix') } : {};
}

function branchesOfTasks(project: Project): (string | undefined)[] {
  return agentSlugs(project)
    .flatMap((slug) => [openChanges, unfinishedTasks, badlyEndedTasks].flatMap((find) => find(project, slug, '')))
    .flatMap(({ change, start, startsFrom }) => [change?.branch, start?.base, startsFrom?.base]);
}

/** Worktrees stay behind, so what lies uncommitted in one travels as a commit on its branch. */
async function workInWorktrees(project: Project): Promise<[ref: string, commit: string][]> {
  const repository = repositoryOf(project, process.env);
  const found: [string, string][] = [];
  for (const { path, branch } of (await locate(repository)).ours) {
    const commit = await unlessRefused(snapshotOf(checkoutAt(path, repository)));
    if (commit && !branch.includes(' ')) found.push([`refs/heads/${branch}`, commit]);
  }
  return found;
}

export async function moveRepository(server: Server, project: Project): Promise<Warning[]> {
  const checkout = await topOf(checkoutIn(project.dir));
  if (!checkout) {
    const message = 'The project is no git repository, so only the team was moved.';
    return [{ message, mend: 'Copy the files that it works on yourself.' }];
  }
  const [branch, head] = [await currentBranch(checkout), await gitIn(checkout, 'rev-parse', 'HEAD')];
  const names = [branch, readConfig(project).baseBranch, ...branchesOfTasks(project)].flatMap((name) =>
    name ? [`refs/heads/${name}`, `refs/remotes/${name}`] : [],
  );
  const refs = new Map([
    ...(await refsIn(checkout, 'refs/heads/aweek', 'refs/aweek', ...new Set(names))),
    ...(await workInWorktrees(project)),
  ]);
  const { isNew } = await server.ask('openRepository', {});
  await sendCommits(server, checkout, [head, ...refs.values()], isNew);
  const origin = await settingOf(checkout, 'remote.origin.url');
  return server.ask('placeRefs', { refs: [...refs], branch, head, origin: origin && withoutLogin(origin) });
}
