// Opens an isolated run's worktree and makes it ready for the agent.
import { codeOf, messageOf } from '../core/errors.ts';
import type { Start } from '../core/result/result.ts';
import { branchToMergeIn, freshStart, tipsOfBase } from '../git/base.ts';
import { type Checkout, currentBranch, gitIn, mergeBase } from '../git/commits.ts';
import type { Repository, Tree } from '../git/locate.ts';
import { checkoutAt, mergeInto } from '../git/work.ts';
import { deleteBranch, openWorktree, removeIfClean, removeWorktree } from '../git/worktrees.ts';
import type { Actor } from './agent-command.ts';
import { provision, undoProvisioning } from './provision.ts';
import type { RunEvent, WorktreeSpec } from './spec.ts';

/** The base's tip, and the files that conflicted when it was merged in. */
interface Merged {
  tip: string;
  conflicts: string[];
}

export interface Prepared extends Tree {
  /** The project's folder in it. */
  folder: string;
  start: Start;
  merged?: Merged;
  /** Why the setup fails now that the base is merged in. */
  setupFailure?: string;
  /** Runs the setup on the files as they are now, and gives why it failed if it did. */
  setUpAgain(): Promise<string | undefined>;
}

export async function* prepareWorktree(
  actor: Actor,
  repository: Repository,
  spec: WorktreeSpec,
): AsyncGenerator<RunEvent, Prepared> {
  let begun: (Start & { stale?: string }) | undefined;
  const startAt = async (): Promise<string> => {
    if (spec.lastHead) return spec.lastHead;
    begun = spec.after ?? (await freshStart(repository, spec.baseBranch));
    return begun.commit;
  };
  const place = await openWorktree(
    repository,
    { id: spec.taskId, agent: spec.agent },
    { branch: spec.branch, startAt },
  );
  const tree = checkoutAt(place.path, repository);
  const { stale, ...start }: Start & { stale?: string } =
    begun ?? spec.start ?? (await presumedStart(repository, tree));
  yield { type: 'start', start, stale };

  await undoProvisioning(tree);
  const [trusted] = start.base ? await tipsOfBase(repository, start.base) : [];
  const base = spec.mergesBase ? await branchToMergeIn(repository, start.base) : undefined;
  const merged = base && { tip: base.tip, conflicts: await mergeInto(tree, base, spec.subject) };
  const provisioning = { path: place.path, setup: spec.setup, trusted };
  const setUpAgain = (): Promise<string | undefined> =>
    provision(actor, repository, { ...provisioning, again: true }).then(
      () => undefined,
      (error: unknown) =>
        codeOf(error) === 'EWORKTREE_SETUP' && !repository.signal?.aborted ? messageOf(error) : Promise.reject(error),
    );
  try {
    // A merge can break the setup, as a conflict in package.json does, and only the agent can fix that.
    const setupFailure = merged && (await setUpAgain());
    await provision(actor, repository, setupFailure ? { ...provisioning, setup: undefined } : provisioning);
    return { ...place, start, merged, setupFailure, setUpAgain };
  } catch (error) {
    const cleaning = { ...repository, signal: undefined };
    // No agent has worked on a branch that has just begun, so nothing is lost.
    if (begun) await removeWorktree(cleaning, place.path).then(() => deleteBranch(cleaning, place.branch));
    else await removeIfClean(cleaning, place).catch(() => false);
    throw error;
  }
}

/** For a branch whose start is not on record, as after a crash or an upgrade. */
async function presumedStart(project: Checkout, tree: Checkout): Promise<Start> {
  const [ours, theirs] = [await gitIn(tree, 'rev-parse', 'HEAD'), await gitIn(project, 'rev-parse', 'HEAD')];
  return { base: await currentBranch(project), commit: (await mergeBase(project, ours, theirs)) ?? ours };
}
