// Turns the owner's conversation, and the work in their checkout, into a task.
import { resolve } from 'node:path';
import type { Agent } from '../../core/agent.ts';
import { invalidInput } from '../../core/errors.ts';
import { awayUntil } from '../../core/schedule/away.ts';
import { pauseOf } from '../../core/schedule/time-off.ts';
import type { Task } from '../../core/task/task.ts';
import { asName } from '../../core/text/quote.ts';
import { oneLine, shellQuote, titleFrom } from '../../core/text/text.ts';
import { formatLocal } from '../../core/time/time.ts';
import { newTaskId } from '../../files/ids.ts';
import { exists } from '../../files/text-file.ts';
import { type Checkout, gitIn, tipOf } from '../../git/commits.ts';
import { sizeIn, statBetween } from '../../git/diffs.ts';
import type { Repository } from '../../git/locate.ts';
import { allBut, type OwnWork, repositoryFolder, takeOwnWork, topOf } from '../../git/own-work.ts';
import { inspectChange, maskForChanges } from '../../results/inspect.ts';
import { repositoryOf } from '../../results/repository.ts';
import { keepCommit, keptCommits } from '../../results/versions.ts';
import type { Files } from '../../store/files.ts';
import { readAgent } from '../../store/records/agents.ts';
import { readAway } from '../../store/records/time-off.ts';
import { REMOTE, type TakenWork } from '../brought.ts';
import { type Context, requireConfirmation } from '../operation.ts';
import { putInQueue } from '../tasks/inbox-task.ts';
import { type TaskView, viewTask } from '../tasks/view.ts';
import { type Conversation, handoffPrompt } from './handoff-prompt.ts';

export interface Handoff extends Conversation {
  /** The task's other fields. */
  work: Pick<Task, 'agent'> & Partial<Task>;
  folder?: string;
  leaveOut?: string[];
  confirmed?: boolean;
}

export interface HandedOff {
  task: TaskView;
  /** What its worktree starts from. Absent outside a repository. */
  taken?: { branch?: string; commit: string; uncommitted?: string };
  /** The commands that take the result, in order. */
  toAccept: string[];
  warnings: string[];
}

const MAX_NAMED = 10;
const named = (paths: readonly string[]): string => paths.slice(0, MAX_NAMED).map(asName).join(', ');

/** A conversation may work in another worktree of the project's repository. */
async function checkoutOf(repository: Checkout, folder: string | undefined): Promise<Checkout | undefined> {
  const own = await topOf(repository);
  const projectDir = resolve(repository.projectDir, folder ?? '.');
  if (projectDir === repository.projectDir) return own;
  const other = own && exists(projectDir) && (await topOf({ ...repository, projectDir }));
  if (other && (await repositoryFolder(other)) === (await repositoryFolder(own))) return other;
  throw invalidInput(
    `"${folder}" is no checkout of this project's repository.`,
    'Name one that `git worktree list` shows, or leave "folder" out.',
  );
}

/** The change holds the uncommitted work, so git will not merge it while that work also lies in the checkout. */
function stepsToAccept(id: string, { dir, work }: TakenWork, leaveOut: readonly string[]): string[] {
  const stash = ['git', '-C', dir, 'stash', 'push', '--include-untracked', '--', ...allBut(leaveOut)];
  return [
    `aweek show ${id}`,
    ...(work.commit === work.head ? [] : [stash.map(shellQuote).join(' ')]),
    `aweek accept ${id}${work.branch ? '' : ' --into BRANCH'}`,
  ];
}

/** A change is merged where the team lives. */
function stepsToBringHome({ dir, work: { branch = 'BRANCH' } }: TakenWork): string[] {
  return ['aweek link --fetch', ['git', '-C', dir, 'merge', `${REMOTE}/${branch}`].map(shellQuote).join(' ')];
}

function warningsOf({ branch, head, commit, beyondReach }: OwnWork): string[] {
  return [
    commit !== head &&
      'Your uncommitted work stays in your checkout, and the change will hold it too. Stash it just before you accept, with the command in toAccept. Do not pop that stash: you need it only for edits that you make from now on.',
    !branch && 'HEAD is on no branch, so name the one to merge into when you accept.',
    beyondReach.length > 0 && `Work inside a submodule or another repository was not taken: ${named(beyondReach)}.`,
  ].filter((warning) => typeof warning === 'string');
}

/** What keeps the agent from finishing the work, or from starting it for now. */
function hindrancesOf(agent: Agent, { project, config, now }: Context): string[] {
  const pause = pauseOf(agent, now);
  const backAt = awayUntil(readAway(project), now);
  const away =
    backAt &&
    `You are away until ${formatLocal(backAt, config.timeZone)}, so it waits until then, or until \`aweek away --end\`.`;
  return [
    agent.access === 'read' && `${agent.slug} may only read, so it cannot change these files.`,
    pause ? `${agent.slug} is paused. \`aweek resume ${agent.slug}\` lets it start.` : away,
  ].filter((warning) => typeof warning === 'string');
}

interface Wish extends Pick<Handoff, 'goal' | 'folder' | 'leaveOut' | 'confirmed'> {
  agent: string;
  title?: string;
}

/** Names the files that seem to hold a secret, and refuses unless the owner has agreed to that. */
async function secretsIn(
  { head, commit }: OwnWork,
  wish: Wish,
  files: Files,
  repository: Repository,
): Promise<string[]> {
  const mask = maskForChanges(files, repository.env);
  const { secretsIn: paths } = await inspectChange(repository, {}, { fork: head, head: commit }, mask);
  if (!paths) return [];
  const found = `The uncommitted work seems to hold a secret, in ${named(paths)}.`;
  const choice = `Name such files in "leaveOut", or else ${wish.agent} can read them and they become part of its change.`;
  requireConfirmation(wish, `${found} ${choice}`, 'ESECRET');
  return [found];
}

/** Undefined outside a repository. */
export async function takeWork(wish: Wish, files: Files, repository: Repository): Promise<TakenWork | undefined> {
  const top = await checkoutOf(repository, wish.folder);
  if (!top) return undefined;
  const message = maskForChanges(files, repository.env)(`Begin: ${oneLine(wish.title ?? titleFrom(wish.goal))}`);
  const work = await takeOwnWork(top, message, wish.leaveOut ?? []);
  return { dir: top.projectDir, work, secrets: await secretsIn(work, wish, files, repository) };
}

/** For work from a linked checkout. The laptop knows none of the team's secrets, and may be on a branch of its own. */
async function receiveWork(taken: TakenWork, wish: Wish, files: Files, repository: Repository): Promise<TakenWork> {
  const { branch, head } = taken.work;
  const secrets = new Set([...taken.secrets, ...(await secretsIn(taken.work, wish, files, repository))]);
  if (branch && !(await tipOf(repository, branch))) await gitIn(repository, 'branch', '--no-track', '--', branch, head);
  return { ...taken, secrets: [...secrets] };
}

export async function handOff(input: Handoff, context: Context): Promise<HandedOff> {
  const { project, env, now } = context;
  const { leaveOut = [] } = input;
  const { agent } = input.work;
  const hindrances = hindrancesOf(readAgent(project, agent), context);
  const [id, title] = [newTaskId(), input.work.title ?? titleFrom(input.goal)];
  const queue = (fields: Pick<Task, 'prompt'> & Partial<Task>): TaskView =>
    viewTask(project.transact((tx) => putInQueue(tx, { ...input.work, ...fields, id, title, author: 'owner' }, now)));

  const repository = repositoryOf(project, env);
  const [wish, brought] = [{ ...input, agent, title }, context.brought?.checkout];
  const taken = await (brought ? receiveWork(brought, wish, project, repository) : takeWork(wish, project, repository));
  if (!taken) {
    const inPlace = `The project is no git repository with a commit, so ${agent} will work on your own files, with no change to accept or discard.`;
    requireConfirmation(input, inPlace);
    const task = queue({ prompt: handoffPrompt(input, undefined), isolation: 'none' });
    return { task, toAccept: [], warnings: [inPlace, ...hindrances] };
  }

  const { work, secrets } = taken;
  const { branch, head, commit } = work;
  const stat = await statBetween(repository, head, commit);

  // The commit is kept first, so that no task ever names one that git may collect.
  await keepCommit(repository, { id, agent }, commit);
  try {
    const prompt = handoffPrompt(input, { branch, head, stat });
    return {
      task: queue({ prompt, isolation: 'worktree', startsFrom: { base: branch, commit } }),
      taken: { branch, commit, uncommitted: sizeIn(stat) || undefined },
      toAccept: [...stepsToAccept(id, taken, leaveOut), ...(brought ? stepsToBringHome(brought) : [])],
      warnings: [...warningsOf(work), ...secrets, ...hindrances],
    };
  } catch (error) {
    for (const ref of (await keptCommits(repository)).get(id) ?? []) await gitIn(repository, 'update-ref', '-d', ref);
    throw error;
  }
}
