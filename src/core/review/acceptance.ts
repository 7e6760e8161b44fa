// How much of an agent's work was used, and what the used part cost.
import type { Spend } from '../budget/usage.ts';
import type { Routine } from '../recurrence/routine.ts';
import { resultStateOf } from '../result/state.ts';
import { kindOf } from '../task/kinds.ts';
import type { Task } from '../task/task.ts';
import { DAY, toMs } from '../time/instant.ts';
import type { Span } from '../time/time.ts';

/** An owner who decides once a week has left nothing. */
const LEFT_AFTER = 7 * DAY;
const UNUSED_IN_A_ROW = 3;

/** All that was spent on one result. `partial` says that some of its records could not be read. */
export type Cost = Spend & { partial?: boolean };

/** `results` = `accepted` + `discarded` + `waiting` + `plain` + those that were sent back and have not completed again. */
export interface Acceptance {
  results: number;
  accepted: number;
  /** The part of `accepted` that became a pull request without the owner's word. */
  automatic: number;
  discarded: number;
  /** Changes with no decision yet. */
  waiting: number;
  /** Deliverables with no decision, which need none. */
  plain: number;
  /** Sent back at least once, whatever became of them. */
  revised: number;
  tokens: number;
  costUsd: number;
  /** True when the real spend is higher, by records that cannot be read. */
  partialCost?: boolean;
  /** The spend on all the results, for each that was accepted. Absent when none was. */
  perAccepted?: { tokens: number; costUsd: number };
}

export interface UnusedRoutine {
  routineId: string;
  title: string;
  discarded: number;
  left: number;
  pause: string;
  edit: string;
}

export interface AgentAcceptance extends Acceptance {
  routines: (Acceptance & { routineId: string; title: string })[];
  /** Earlier weeks' results on which the owner decided in this one. They count in their own week. */
  decidedLate: { accepted: number; discarded: number };
  unusedRoutines: UnusedRoutine[];
}

export interface AcceptanceEvidence {
  span: Span;
  now: number;
  tasks: readonly Task[];
  /** The tasks of the weeks before. */
  earlier: readonly Task[];
  routines: readonly Pick<Routine, 'id' | 'title' | 'prompt' | 'pause'>[];
  costOf(result: Task): Cost;
}

/** A task that only ever failed has none, even once the owner has cleared it with `discard`. */
export function hasResult(task: Task): boolean {
  return kindOf(task).isOwnersWork && (task.status === 'completed' || Boolean(task.revisions?.length));
}

const isUndecided = (task: Task): boolean => ['ready', 'in-review'].includes(resultStateOf(task));
const ruled = (tasks: readonly Task[], state: 'accepted' | 'discarded'): Task[] =>
  tasks.filter(({ ruling }) => ruling?.state === state);

function tally(results: readonly Task[], costs: ReadonlyMap<Task, Cost>): Acceptance {
  const accepted = ruled(results, 'accepted');
  const undecided = results.filter(isUndecided);
  const spent = results.flatMap((task) => costs.get(task) ?? []);
  const tokens = spent.reduce((sum, cost) => sum + cost.tokens, 0);
  const costUsd = spent.reduce((sum, cost) => sum + cost.usd, 0);
  return {
    results: results.length,
    accepted: accepted.length,
    automatic: accepted.filter(({ ruling }) => ruling?.through === 'agent').length,
    discarded: ruled(results, 'discarded').length,
    waiting: undecided.filter(({ change }) => change).length,
    plain: undecided.filter(({ change }) => !change).length,
    revised: results.filter(({ revisions }) => revisions?.length).length,
    tokens,
    costUsd,
    partialCost: spent.some(({ partial }) => partial) || undefined,
    perAccepted:
      accepted.length > 0
        ? { tokens: Math.round(tokens / accepted.length), costUsd: costUsd / accepted.length }
        : undefined,
  };
}

/** Counts its changes since the last that was accepted. A paused routine, or a new prompt, shows that the owner has acted. */
function unused(
  routine: AcceptanceEvidence['routines'][number],
  results: readonly Task[],
  now: number,
): UnusedRoutine[] {
  const { id, title, prompt, pause } = routine;
  const dueAt = ({ runAt, createdAt }: Task): number => toMs(runAt ?? createdAt);
  const changes = results
    .filter((task) => task.routineId === id && task.change && task.prompt === prompt)
    .sort((a, b) => dueAt(a) - dueAt(b));
  const since = changes.slice(changes.findLastIndex(({ ruling }) => ruling?.state === 'accepted') + 1);
  // Occurrences that share a branch are discarded by one decision.
  const discarded = ruled(since, 'discarded').filter(({ change }) => !change?.continuedBy).length;
  const left = since.filter((task) => isUndecided(task) && toMs(task.endedAt ?? '') <= now - LEFT_AFTER).length;
  if (pause || discarded + left < UNUSED_IN_A_ROW) return [];
  const commands = { pause: `aweek routines pause ${id}`, edit: `aweek routines edit ${id} --prompt <text>` };
  return [{ routineId: id, title, discarded, left, ...commands }];
}

export function acceptanceOf({ span, now, routines, costOf, ...evidence }: AcceptanceEvidence): AgentAcceptance {
  const [results, earlier] = [evidence.tasks.filter(hasResult), evidence.earlier.filter(hasResult)];
  const costs = new Map(results.map((task) => [task, costOf(task)]));
  const titles = new Map(results.flatMap(({ routineId, title }) => (routineId ? [[routineId, title] as const] : [])));
  const late = earlier.filter(({ ruling }) => ruling && toMs(ruling.at) >= span.start && toMs(ruling.at) < span.end);
  return {
    ...tally(results, costs),
    routines: [...titles].map(([routineId, title]) => ({
      routineId,
      title: routines.find(({ id }) => id === routineId)?.title ?? title,
      ...tally(
        results.filter((task) => task.routineId === routineId),
        costs,
      ),
    })),
    decidedLate: { accepted: ruled(late, 'accepted').length, discarded: ruled(late, 'discarded').length },
    unusedRoutines: routines.flatMap((routine) => unused(routine, [...earlier, ...results], now)),
  };
}
