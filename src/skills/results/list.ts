// The team's results, a page at a time.
import type { Opinion } from '../../core/result/result.ts';
import { isOpenChange, type ResultState, resultStateOf } from '../../core/result/state.ts';
import { kindOf } from '../../core/task/kinds.ts';
import type { Task } from '../../core/task/task.ts';
import { byInstant } from '../../core/time/instant.ts';
import { decidedInGit } from '../../results/decided-in-git.ts';
import type { Issue } from '../../store/records/agents.ts';
import { readWeek, storedWeeks } from '../../store/records/tasks.ts';
import { mapAgentOrTeam } from '../agent-or-team.ts';
import type { Context } from '../operation.ts';
import { Unreadable } from '../unreadable.ts';

export const LISTED_STATES = ['revising', 'in-review', 'ready', 'accepted', 'discarded'] as const;
type ListedState = Exclude<ResultState, 'none'>;

export interface ListedResult extends Pick<Task, 'id' | 'agent' | 'title' | 'status' | 'verified' | 'unconfirmed'> {
  state: ListedState;
  /** When it was decided on, or else when it ended or was sent back. */
  at: string;
  /** Of its change, if it has one. */
  size?: string;
  opinion?: Pick<Opinion, 'reviewer' | 'verdict'>;
  revisions: number;
}

export interface ResultList {
  results: ListedResult[];
  /** How many are in the states that were asked for. */
  total: number;
  /** How many are in each state, asked for or not. */
  counts: Record<ListedState, number>;
  timeZone: string;
  issues: Issue[];
}

interface Wanted {
  agent?: string;
  states?: readonly ListedState[];
  offset?: number;
  limit?: number;
}

export async function listResults(
  { project, env, config }: Context,
  { agent, states = LISTED_STATES, offset = 0, limit = 50 }: Wanted,
): Promise<ResultList> {
  const unreadable = new Unreadable();
  const { results, issues } = mapAgentOrTeam(project, agent, ({ slug }) =>
    storedWeeks(project, slug).flatMap((week) => unreadable.or([], slug, () => readWeek(project, slug, week).tasks)),
  );
  const tasks = results.flat().filter((task) => kindOf(task).isOwnersWork);
  const undecided = tasks.filter((task) => isOpenChange(task) && !task.ruling);
  const inGit = undecided.length > 0 ? await decidedInGit(project, env, undecided) : undefined;
  const all = tasks.flatMap((task) => {
    const state = inGit?.get(task.id) ?? resultStateOf(task);
    return state === 'none' ? [] : listed(task, state);
  });
  const wanted = all
    .filter(({ state }) => states.includes(state))
    .sort((a, b) => byInstant(b.at, a.at) || a.id.localeCompare(b.id));
  const counts = { revising: 0, 'in-review': 0, ready: 0, accepted: 0, discarded: 0 };
  for (const { state } of all) counts[state]++;
  return {
    results: wanted.slice(offset, offset + limit),
    total: wanted.length,
    counts,
    timeZone: config.timeZone,
    issues: [...issues, ...unreadable.issues],
  };
}

function listed(task: Task, state: ListedState): ListedResult {
  const { id, agent, title, status, verified, unconfirmed, opinion, revisions = [] } = task;
  return {
    id,
    agent,
    title,
    status,
    verified,
    unconfirmed,
    state,
    at: task.ruling?.at ?? task.endedAt ?? revisions.at(-1)?.at ?? task.createdAt,
    size: task.change?.size,
    opinion: opinion && { reviewer: opinion.reviewer, verdict: opinion.verdict },
    revisions: revisions.length,
  };
}
