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
import { type Checkout, gitIn } from '../../git/commits.ts';
import { sizeIn, statBetween } from '../../git/diffs.ts';
import { allBut, type OwnWork, repositoryFolder, takeOwnWork, topOf } from '../../git/own-work.ts';
import { inspectChange, maskForChanges } from '../../results/inspect.ts';
import { repositoryOf } from '../../results/repository.ts';
import { keepCommit, keptCommits } from '../../results/versions.ts';
import { readAgent } from '../../store/records/agents.ts';
import { readAway } from '../../store/records/time-off.ts';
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
function stepsToAccept(id: string, top: Checkout, work: OwnWork, leaveOut: readonly string[]): string[] {
  const stash = ['git', '-C', top.projectDir, 'stash', 'push', '--include-untracked', '--', ...allBut(leaveOut)];
  return [
    `aweek show ${id}`,
    ...(work.commit === work.head ? [] : [stash.map(shellQuote).join(' ')]),
    `aweek accept ${id}${work.branch ? '' : ' --into BRANCH'}`,
  ];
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

export async function handOff(input: Handoff, context: Context): Promise<HandedOff> {
  const { project, env, now } = context;
  const { leaveOut = [] } = input;
  const { agent } = input.work;
  const hindrances = hindrancesOf(readAgent(project, agent), context);
  const [id, title] = [newTaskId(), input.work.title ?? titleFrom(input.goal)];
  const queue = (fields: Pick<Task, 'prompt'> & Partial<Task>): TaskView =>
    viewTask(project.transact((tx) => putInQueue(tx, { ...input.work, ...fields, id, title, author: 'owner' }, now)));

  const repository = repositoryOf(project, env);
  const top = await checkoutOf(repository, input.folder);
  if (!top) {
    const inPlace = `The project is no git repository with a commit, so ${agent} will work on your own files, with no change to accept or discard.`;
    requireConfirmation(input, inPlace);
    const task = queue({ prompt: handoffPrompt(input, undefined), isolation: 'none' });
    return { task, toAccept: [], warnings: [inPlace, ...hindrances] };
  }

  const mask = maskForChanges(project, env);
  const work = await takeOwnWork(top, mask(`Begin: ${oneLine(title)}`), leaveOut);
  const { branch, head, commit } = work;
  const { secretsIn } = await inspectChange(repository, {}, { fork: head, head: commit }, mask);
  const secrets = secretsIn ? [`The uncommitted work seems to hold a secret, in ${named(secretsIn)}.`] : [];
  if (secretsIn)
    requireConfirmation(
      input,
      `${secrets} Name such files in "leaveOut", or else ${agent} can read them and they become part of its change.`,
      'ESECRET',
    );
  const stat = await statBetween(repository, head, commit);

  // The commit is kept first, so that no task ever names one that git may collect.
  await keepCommit(repository, { id, agent }, commit);
  try {
    const prompt = handoffPrompt(input, { branch, head, stat });
    return {
      task: queue({ prompt, isolation: 'worktree', startsFrom: { base: branch, commit } }),
      taken: { branch, commit, uncommitted: sizeIn(stat) || undefined },
      toAccept: stepsToAccept(id, top, work, leaveOut),
      warnings: [...warningsOf(work), ...secrets, ...hindrances],
    };
  } catch (error) {
    for (const ref of (await keptCommits(repository)).get(id) ?? []) await gitIn(repository, 'update-ref', '-d', ref);
    throw error;
  }
}
