// Accepting a result. For a change, every step that can refuse comes before the one that moves the base.
import { AweekError, codeOf, describeError } from '../../core/errors.ts';
import { describeCheck } from '../../core/outcome/verdict.ts';
import { RESOLVE } from '../../core/result/state.ts';
import type { Task } from '../../core/task/task.ts';
import { asName, prose, quoted } from '../../core/text/quote.ts';
import { shellQuote } from '../../core/text/text.ts';
import { toIso } from '../../core/time/instant.ts';
import { baseNamed, commitsMissingFrom } from '../../git/base.ts';
import { commitOf, isAncestor, makeCommit, mergeFiles, tipOf } from '../../git/commits.ts';
import { fastForward } from '../../git/landing.ts';
import type { Repository } from '../../git/locate.ts';
import { checkAgain } from '../../heartbeat/check-again.ts';
import { maskForChanges } from '../../results/inspect.ts';
import { type LiveChange, lookAtChange } from '../../results/live-change.ts';
import { publish } from '../../results/publish.ts';
import { repositoryOf } from '../../results/repository.ts';
import { amendChange, clearAway, rule } from '../../results/rulings.ts';
import { lastSeen } from '../../results/seen.ts';
import { changeAt, isFinished, warningsFor } from '../../results/standing.ts';
import { clearMergeFolders } from '../../run/recheck.ts';
import { readTask } from '../../store/records/tasks.ts';
import { type Context, requireConfirmation } from '../operation.ts';
import { lostChange, requireAcceptable } from './refusals.ts';

/** How often the base may move again while the check runs. */
const MAX_ROUNDS = 3;

export interface Acceptance {
  head?: string;
  mustBeSeen?: boolean;
  pullRequest?: boolean;
  into?: string;
  confirmed?: boolean;
}

export interface Accepted {
  id: string;
  state: 'accepted';
  /** Absent if there was nothing to merge. */
  merged?: { base: string; commit: string; checkedAgain: boolean };
  pullRequest?: string;
  /** What else the owner should know, a sentence each. */
  notes: string[];
}

export const short = (commit: string): string => commit.slice(0, 12);

export async function acceptResult(context: Context, task: Task, input: Acceptance): Promise<Accepted> {
  const { project, env } = context;
  const accepted = { id: task.id, state: 'accepted' as const, notes: [] };
  const ruling = { state: 'accepted', at: toIso(Date.now()), through: 'aweek' } as const;
  const repository = repositoryOf(project, env);
  const found = await lookAtChange(project, repository, task);
  requireAcceptable(task, isFinished(project, task, found));
  if (!found) {
    if (input.pullRequest || input.head || input.into)
      throw new AweekError(
        'ENO_CHANGE',
        `Task ${task.id} has no change.`,
        `Accept its result as it is, with \`aweek accept ${task.id}\`.`,
      );
    requireConfirmation(input, `This accepts "${task.title}" of ${task.agent}.`);
    project.transact((tx) => rule(tx, task, task.ruling ?? ruling));
    return accepted;
  }

  const live = { ...found, base: input.into ?? found.base };
  const { branch, head } = live;
  if (task.ruling && !task.change?.pullRequest) return { ...accepted, notes: ['It had been accepted already.'] };
  if (live.standing === 'lost') throw lostChange(task);
  if (live.standing === 'deleted')
    throw new AweekError(
      'ETASK_STATE',
      `The branch ${branch} has been deleted.`,
      `Bring it back with \`aweek discard ${task.id} --undo\`.`,
    );
  const isMerged = live.standing === 'merged' && !input.into;
  if (!isMerged) await requireSeen(repository, task, found, input);
  if (!isMerged && live.base === 'HEAD')
    throw new AweekError(
      'EBASE',
      'It was made on a detached HEAD, so it has no branch to go into.',
      `Name one: \`aweek accept ${task.id} --into BRANCH\`.`,
    );
  const mask = maskForChanges(project, env);
  const warnings = await warningsFor(repository, task, live, mask);
  const deed = input.pullRequest
    ? `pushes ${branch} at ${short(head)} and opens a pull request for`
    : `merges ${branch} at ${short(head)} into`;
  requireConfirmation(input, [...warnings, `This ${deed} ${live.base}.`].join(' '));

  if (input.pullRequest && !isMerged)
    return { ...accepted, pullRequest: (await publish(project, env, task, live, 'aweek')).change?.pullRequest };
  await clearMergeFolders(repository);
  const taken = await changeAt(repository, task, live, mask);
  const merged = isMerged ? undefined : await merge(context, repository, task, live);
  const left = await clearAway(repository, task, live);
  const pullRequestEnded = task.change?.pullRequest ? true : undefined;
  const change = { ...taken, conflicts: undefined, pullRequestEnded };
  project.transact((tx) => rule(tx, task, ruling, change));
  return {
    ...accepted,
    merged,
    notes: [isMerged && `It was in ${live.base} already.`, left].filter((note) => typeof note === 'string'),
  };
}

/** With no word on which head is meant, it is the one that was last shown, or else the one that the run left. */
async function requireSeen(repository: Repository, task: Task, live: LiveChange, input: Acceptance): Promise<void> {
  const { head, base } = live;
  const unseen = (cause: string): AweekError =>
    new AweekError(
      'ESTALE_HEAD',
      `${cause} Nothing was changed.`,
      `Read it with \`aweek show ${task.id}\`, and then accept it.`,
    );
  const seen = lastSeen(repository, task.id);
  const meant = input.head?.toLowerCase() ?? seen?.head ?? (input.mustBeSeen ? undefined : (task.change?.head ?? head));
  if (!meant) throw unseen('You have not seen this change yet.');
  if (!head.startsWith(meant))
    throw unseen(`The change has moved on from ${short(meant)} to ${short(head)}, which you have not seen.`);
  const fork = (seen?.head === head && seen.fork) || task.change?.fork;
  if (fork && (await commitsMissingFrom(repository, base, fork)) > 0)
    throw unseen(`The change started from commits that ${base} does not have, so its diff has grown.`);
}

async function merge(
  context: Context,
  repository: Repository,
  task: Task,
  live: LiveChange,
): Promise<Accepted['merged']> {
  const { branch: base, ref } = await baseNamed(repository, live.base);
  const tipNow = async (): Promise<string | undefined> => (await tipOf(repository, base)) ?? commitOf(repository, ref);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const tip = base === live.branch ? undefined : await tipNow();
    if (!tip)
      throw new AweekError(
        'EBASE',
        `There is no branch ${base} to merge it into.`,
        `Name one: \`aweek accept ${task.id} --into BRANCH\`.`,
      );
    const commit = await mergedWith(context, repository, task, { ...live, base }, tip);
    const wasChecked = commit === task.change?.head && !task.change.hasMoved;
    const checkedAgain = !wasChecked && (await passesAgain(context, task, { base, commit, tip }));
    const now = readTask(context.project, task.id, task.agent);
    if (now.status !== task.status || now.runs.length !== task.runs.length)
      throw new AweekError(
        'ETASK_STATE',
        `Task ${task.id} has been sent back meanwhile, so nothing was merged.`,
        `See \`aweek why ${task.id}\`.`,
      );
    if ((await tipNow()) !== tip) continue;
    await fastForward(repository, base, commit);
    return { base, commit, checkedAgain };
  }
  throw new AweekError('EBASE', `${base} kept moving while the check ran, so nothing was merged.`, 'Accept it again.');
}

/** The commit that the base would move to. */
async function mergedWith(
  context: Context,
  repository: Repository,
  task: Task,
  { branch, base, head }: LiveChange,
  tip: string,
): Promise<string> {
  if (await isAncestor(repository, tip, head)) return head;
  if (await isAncestor(repository, head, tip)) return tip;
  const { tree, conflicts } = await mergeFiles(repository, tip, head);
  if (conflicts.length === 0)
    return makeCommit(repository, { tree, parents: [tip, head], message: `Merge branch '${branch}'\n\n${task.title}` });
  const hint = handBack(context, task, conflicts);
  throw new AweekError(
    'ECONFLICT',
    `It conflicts with ${base} in ${conflicts.slice(0, 10).map(asName).join(', ')}. Nothing was changed.`,
    hint,
  );
}

/** False if it has no command to run. It throws if that fails. */
async function passesAgain(
  context: Context,
  task: Task,
  { base, commit, tip }: Record<'base' | 'commit' | 'tip', string>,
): Promise<boolean> {
  const result = await checkAgain(context.project, context.env, task, { commit, baseTip: tip }).catch(
    (error: unknown) => {
      if (codeOf(error) !== 'EWORKTREE_SETUP') throw error;
      const { message, hint } = describeError(error);
      const cause = prose(`Merged with ${base}, it could not be set up for its check. Nothing was changed.`, message);
      throw new AweekError(
        'EWORKTREE_SETUP',
        cause,
        `${hint}\nOr the change is the cause. ${handBack(context, task, [])}`,
      );
    },
  );
  if (!result) return false;
  const { passed, output } = describeCheck(result);
  if (passed) return true;
  const hint = handBack(context, task, []);
  throw new AweekError(
    'ECHECK_FAILED',
    prose(`Merged with ${base}, it fails its check. Nothing was changed.`, quoted(output)),
    hint,
  );
}

/** Has the task's next revision begin by merging the base, and gives the command that asks for one. */
function handBack({ project }: Context, task: Task, conflicts: string[]): string {
  project.transact((tx) => amendChange(tx, task, { conflicts: conflicts.slice(0, 100) }));
  return `Give it to ${task.agent}: \`aweek revise ${task.id} ${shellQuote(RESOLVE)}\``;
}
