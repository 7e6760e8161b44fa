// A task as it goes into an operation.
import { type Static, Type } from '@sinclair/typebox';
import { invalidInput } from '../../core/errors.ts';
import { Command, Described, Exactly, Priority, Slug, Text } from '../../core/fields.ts';
import { type Task, Verify, Work } from '../../core/task/task.ts';
import { toIso } from '../../core/time/instant.ts';
import { checkWeek, currentWeekKey, formatLocal, parseLocalWallClock, relativeWeek } from '../../core/time/time.ts';

export const Week = Text(20, 'An ISO week, such as "2026-W52"');

/** Beside an id, which is unique in the team without it. */
export const AgentHint = Type.Optional(Described(Slug, 'Makes the look-up quicker'));

const VerifyInput = Type.Unsafe<string | Verify>({
  ...Command,
  ...Verify,
  type: ['string', 'object'],
  description: 'A shell command that must exit 0, or {command?, files?} with files that the task must produce',
  expected: 'a command, or {"command", "files"}',
});

/** What is to be done, as tasks and routines both take it. */
export const workFields = { ...Work.properties, priority: Type.Optional(Priority), verify: Type.Optional(VerifyInput) };

export const TaskInput = Exactly({
  ...workFields,
  runAt: Type.Optional(Text(40, 'An instant, or a wall clock in the project\'s zone such as "2026-12-28T09:00"')),
  week: Type.Optional(Week),
  after: Type.Optional(
    Type.Array(Text(128), {
      maxItems: 100,
      description: 'Ids of tasks that must complete first; "#1" is the first task added in this batch',
    }),
  ),
});
export type TaskInput = Static<typeof TaskInput>;

export function toVerify(given: string | Verify | undefined): Verify | undefined {
  if (typeof given === 'string') return { command: given };
  if (given && !given.command && !given.files?.length)
    throw invalidInput('"verify" names no command and no file.', 'Give one of them, or leave it out.');
  return given;
}

export function weekOrCurrent(week: string | undefined, timeZone: string, now: number): string {
  return week === undefined ? currentWeekKey(timeZone, now) : (relativeWeek(week, timeZone, now) ?? checkWeek(week));
}

/** A timed task belongs to the week of its time, and an untimed one to the week named or else this one. */
export function placeInTime(
  given: Pick<TaskInput, 'runAt' | 'week'>,
  timeZone: string,
  now: number,
): Pick<Task, 'runAt' | 'week'> {
  if (given.runAt === undefined) return { runAt: undefined, week: weekOrCurrent(given.week, timeZone, now) };
  const at = parseLocalWallClock(given.runAt, timeZone);
  const week = currentWeekKey(timeZone, at);
  if (given.week !== undefined && checkWeek(given.week) !== week) {
    throw invalidInput(
      `${formatLocal(at, timeZone)} lies in ${week}, not in ${given.week}.`,
      'Leave the week out, or give a time inside it.',
    );
  }
  return { runAt: toIso(at), week };
}
