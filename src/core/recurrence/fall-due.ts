// The occurrences that the team's routines yield now: by the clock first, and then the stages that follow those.
import type { AgentState, State } from '../schedule/state.ts';
import type { Task } from '../task/task.ts';
import { toMs } from '../time/instant.ts';
import { weekAt } from '../time/time.ts';
import {
  asInput,
  type Input,
  latestOfEach,
  onTimeAt,
  stageOccurrence,
  stagesInOrder,
  startsStages,
  wasIdle,
} from './pipeline.ts';
import { catchUp, occurrenceId, type Routine, wasMoved } from './routine.ts';

export interface Due {
  /** Each with its new tasks, and its routines as they are now. */
  agents: (AgentState & { tasks: Task[]; routines: Routine[] })[];
  /** The new tasks and the changed routines. */
  tasks: Task[];
  routines: Routine[];
  nextAt?: number;
}

export function fallDue(state: State, now: number): Due {
  const tasks: Task[] = [];
  let nextAt: number | undefined;
  const add = (own: Task[], task: Task): void => {
    if (own.some(({ id }) => id === task.id)) return;
    own.push(task);
    tasks.push(task);
  };

  const agents = state.agents.map((agentState) => {
    const own = [...agentState.tasks];
    const routines = agentState.routines.map((routine) => {
      const due = catchUp(routine, state.config.timeZone, now);
      if (due.nextAt !== undefined) nextAt = Math.min(nextAt ?? due.nextAt, due.nextAt);
      for (const task of due.tasks) add(own, task);
      return due.routine;
    });
    return { ...agentState, tasks: own, routines };
  });

  for (const stage of stagesInOrder(agents.flatMap(({ routines }) => routines))) {
    const own = agents.find(({ routines }) => routines.includes(stage));
    if (!own || stage.pause) continue;
    const earlier = agents.flatMap((each) => each.tasks.filter((task) => stage.after?.includes(task.routineId ?? '')));
    const { routine, task } = follow(stage, earlier, state, now);
    own.routines[own.routines.indexOf(stage)] = routine;
    if (task && !isStoredAway(task, state, now)) add(own.tasks, task);
  }

  const stored = new Set(state.agents.flatMap(({ routines }) => routines));
  const routines = agents.flatMap((each) => each.routines.filter((routine) => !stored.has(routine)));
  return { agents, tasks, routines, nextAt };
}

/** The state holds this week's tasks, so history is searched only for one that the owner may have stored in another. */
function isStoredAway(task: Task, { config, findTask }: State, now: number): boolean {
  const mayBe = wasMoved(task) || task.week !== weekAt(now, config.timeZone).key;
  return mayBe && typeof findTask(task.id, task.agent) !== 'string';
}

/**
 * A stage has a round once each routine that it follows has had an occurrence since its last. It goes by stored tasks
 * and its own mark, so it neither repeats nor loses a round when only some agents' files could be written.
 */
function follow(stage: Routine, earlier: Task[], state: State, now: number): { routine: Routine; task?: Task } {
  const isNew = ({ runAt = '' }: Task): boolean => toMs(runAt) > toMs(stage.mark.at) && toMs(runAt) <= now;
  const kept = (stage.heard ?? []).filter(({ id }) => earlier.every((task) => task.id !== id || startsStages(task)));
  const fresh = latestOfEach(stage, [
    ...kept,
    ...earlier.filter((task) => isNew(task) && startsStages(task)).map(asInput),
  ]);
  if (fresh.map(({ id }) => id).join() === (stage.heard ?? []).map(({ id }) => id).join()) return { routine: stage };

  const isWhole = (inputs: Input[]): boolean => inputs.length === stage.after?.length;
  const heard = isWhole(fresh) || stage.heard ? fresh : latestOfEach(stage, [...unusedInputs(stage, state), ...fresh]);
  if (!isWhole(heard)) return { routine: { ...stage, heard: heard.length > 0 ? heard : undefined } };
  const task = onTimeAt(stageOccurrence(stage, heard, state.config.timeZone), now);
  return { routine: { ...stage, heard: undefined, mark: { at: task.runAt ?? stage.mark.at } }, task };
}

/** When one routine's closed gate ended the last round, the results of the others are still there to be used. */
function unusedInputs(stage: Routine, { findTask }: State): Input[] {
  const last = findTask(occurrenceId(stage.id, toMs(stage.mark.at)), stage.agent);
  if (typeof last === 'string' || !wasIdle(last)) return [];
  const inputs = (last.after ?? []).map((id) => findTask(id));
  const results = inputs.filter((task): task is Task => typeof task !== 'string' && startsStages(task));
  return results.length < inputs.length ? results.map(asInput) : [];
}
