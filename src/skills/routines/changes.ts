// Adding, editing and removing a routine, each inside one transaction.

import { type Static, type TObject, Type } from '@sinclair/typebox';
import { invalidInput } from '../../core/errors.ts';
import { Exactly } from '../../core/fields.ts';
import { ifMissedOf } from '../../core/recurrence/pipeline.ts';
import { instantsAfter } from '../../core/recurrence/recurrence.ts';
import { markFrom, parseOccurrenceId, Routine, workOf } from '../../core/recurrence/routine.ts';
import { checkRule, RULE_KINDS } from '../../core/recurrence/rule-check.ts';
import type { Task } from '../../core/task/task.ts';
import { toIso, toMs } from '../../core/time/instant.ts';
import { checkTimeZone, weekAt } from '../../core/time/time.ts';
import { randomSuffix } from '../../files/ids.ts';
import { readConfig } from '../../store/config.ts';
import type { Files, Transaction } from '../../store/files.ts';
import { readAgent } from '../../store/records/agents.ts';
import { removeRoutine, storeRoutine } from '../../store/records/routines.ts';
import { readWeek, removeTask, saveTasks, storedWeeks, tasksOfOpenWeeks } from '../../store/records/tasks.ts';
import { removeWatcher } from '../../store/records/watchers.ts';
import { changesTo, edited, titleAfter } from '../edits.ts';
import { checkReviewer } from '../manage/reviewer.ts';
import { checkOwnModel } from '../plan/own-model.ts';
import { toVerify, workFields } from '../plan/task-input.ts';
import { checkAfter } from './following.ts';

export const ruleFields = Type.Pick(Routine, [...RULE_KINDS, 'timeZone']).properties;
export const routineFields = {
  ...workFields,
  ...ruleFields,
  ...Type.Pick(Routine, ['after', 'watch', 'maxRunsPerDay']).properties,
};
export type RoutineInput = Static<TObject<typeof routineFields>> & { agent: string };
export const RoutineEdit = Exactly(changesTo(routineFields));

export function addRoutine(tx: Transaction, input: RoutineInput, now: number): Routine {
  readAgent(tx, input.agent);
  checkReviewer(tx, input.agent, input.reviewer);
  checkOwnModel(tx, input.agent, input.model);
  const { when, cron, rrule, every, ...rest } = input;
  const id = `routine-${randomSuffix()}`;
  return storeRoutine(tx, {
    id,
    ...rest,
    priority: input.priority ?? 'medium',
    verify: toVerify(input.verify),
    ...(input.after
      ? { after: checkAfter(tx, { id, title: input.title }, input.after, input) }
      : checkRule(input, readConfig(tx).timeZone, now)),
    createdAt: toIso(now),
    mark: { at: toIso(now) },
  });
}

/** Its stored tasks that have not begun: those that are due, and those that were moved or skipped ahead of time. */
function unstartedTasks(files: Files, { id, agent }: Routine, now: number): Task[] {
  const thisWeek = weekAt(now, readConfig(files).timeZone).key;
  const ahead = storedWeeks(files, agent).filter((week) => week >= thisWeek);
  const tasks = [...tasksOfOpenWeeks(files, agent), ...ahead.flatMap((week) => readWeek(files, agent, week).tasks)];
  return [...new Map(tasks.map((task) => [task.id, task])).values()].filter(
    (task) =>
      task.routineId === id && task.runs.length === 0 && (task.status === 'pending' || toMs(task.runAt ?? '') > now),
  );
}

const NO_SCHEDULE = {
  when: undefined,
  cron: undefined,
  rrule: undefined,
  every: undefined,
  start: undefined,
  after: undefined,
  heard: undefined,
};

/** `dropped` holds the stored occurrences that the new schedule does not have. */
export function editRoutine(
  tx: Transaction,
  stored: Routine,
  { when, cron, rrule, every, after, verify, ...plain }: Static<typeof RoutineEdit>,
  now: number,
): { routine: Routine; dropped: Task[] } {
  checkReviewer(tx, stored.agent, plain.reviewer);
  checkOwnModel(tx, stored.agent, plain.model);
  const projectZone = readConfig(tx).timeZone;
  const timeZone = plain.timeZone && checkTimeZone(plain.timeZone);
  const gateless = plain.gate === null && { watch: null, maxRunsPerDay: null };
  let routine = edited(stored, {
    ...gateless,
    ...plain,
    title: titleAfter(stored, plain),
    timeZone,
    verify: verify === null ? null : toVerify(verify),
  });
  const given = edited({ timeZone: routine.timeZone } as Parameters<typeof checkRule>[0], { when, cron, rrule, every });
  const hasRule = RULE_KINDS.some((kind) => kind in given);
  const following = after ?? (after === null || hasRule ? undefined : stored.after);
  const afresh = { ...NO_SCHEDULE, mark: markFrom(stored, now) };
  let rescheduled = true;
  if (following) {
    // What it followed before is not checked again, so that a stage can be edited after an earlier one is removed.
    const ids =
      after || timeZone ? checkAfter(tx, routine, following, { when, cron, rrule, every, timeZone }) : following;
    rescheduled = ids.toSorted().join() !== stored.after?.toSorted().join();
    routine = { ...routine, ...(rescheduled && afresh), timeZone: undefined, after: ids };
  } else if (hasRule) routine = { ...routine, ...afresh, ...checkRule(given, projectZone, now) };
  else if (stored.after)
    throw invalidInput(
      `"${stored.title}" would follow nothing and have no schedule.`,
      'Give it a schedule, such as "when".',
    );
  else if (routine.timeZone !== stored.timeZone) routine = { ...routine, mark: afresh.mark };
  else rescheduled = false;

  const isOnSchedule = (at: number): boolean =>
    !routine.after &&
    !stored.after &&
    instantsAfter(routine, routine.timeZone ?? projectZone, at - 1).next().value === at;
  const stays = (at: number): boolean => !rescheduled || isOnSchedule(at);
  const unstarted = unstartedTasks(tx, stored, now);
  const dropped = unstarted.filter(({ id, extra }) => !extra && !stays(parseOccurrenceId(id)?.at ?? 0));
  for (const task of dropped) removeTask(tx, task);
  saveTasks(
    tx,
    unstarted
      .filter((task) => !dropped.includes(task))
      .map((task) => ({ ...task, ...workOf(routine), ifMissed: task.extra ? task.ifMissed : ifMissedOf(routine) })),
  );
  const detached = stored.detached?.filter(({ at }) => stays(toMs(at)));
  return { routine: storeRoutine(tx, { ...routine, detached }), dropped };
}

/** Returns the unstarted occurrences that went with it. What has run stays on record. */
export function deleteRoutine(tx: Transaction, routine: Routine, now: number): Task[] {
  const dropped = unstartedTasks(tx, routine, now);
  for (const task of dropped) removeTask(tx, task);
  removeRoutine(tx, routine);
  removeWatcher(tx, routine);
  return dropped;
}
