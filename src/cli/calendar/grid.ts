// The week as a grid of hours and days, and under it the list that says what each number is.

import { DAY, HOUR } from '../../core/time/instant.ts';
import { localParts, mondayOfWeek, WEEKDAYS } from '../../core/time/time.ts';
import type { CalendarTask } from '../../skills/calendar/operations.ts';
import type { TaskView } from '../../skills/tasks/view.ts';
import { fit, pad, tableWithIds } from '../layout.ts';
import { bold, columns, dim, type Lines } from '../terminal.ts';
import { lookOf, statusOf } from '../views/status.ts';
import { whenInWeek } from '../views/tasks.ts';

/** `number` is the task's place in the whole week, so that no filter changes it. */
export type Numbered = CalendarTask & { number: number };

export interface Grid {
  week: string;
  timeZone: string;
  /** From 1, Monday. */
  days: readonly number[];
  /** Unset, the hours that have work. */
  hours?: readonly number[];
}

const HOUR_COLUMN = 5;

const LINES_IN_A_CELL = 3;

/** A routine with more uneventful occurrences than this takes one line for them. */
const OCCURRENCES_LISTED = 7;

/** A stage is shown at the time at which its round begins, so it is marked as following. */
const stageMark = ({ round }: TaskView): string => (round ? '↳ ' : '');

function cellLines(tasks: readonly Numbered[], width: number): string[] {
  const shown = tasks.length > LINES_IN_A_CELL ? tasks.slice(0, LINES_IN_A_CELL - 1) : tasks;
  const lines = shown.map((task) => {
    const { mark, paint } = lookOf(task);
    return paint(fit(`${mark}${task.number} ${stageMark(task)}${task.title}`, width));
  });
  return shown === tasks ? lines : [...lines, dim(fit(`+${tasks.length - shown.length} more`, width))];
}

export function gridLines(tasks: readonly Numbered[], { week, timeZone, days, hours }: Grid): Lines {
  const timed = tasks.flatMap((task) => {
    const at = task.carried ? task.carried.ranAt : task.runAt;
    return at ? { task, ...localParts(at, timeZone) } : [];
  });
  const busy = new Set(timed.filter(({ weekday }) => days.includes(weekday)).map(({ hour }) => hour));
  const rows = hours ?? [...busy].sort((a, b) => a - b);
  if (rows.length === 0) return [];
  const width = Math.min(30, Math.floor((columns() - HOUR_COLUMN) / days.length) - 1);
  const line = (label: string, cells: string[]): string =>
    [dim(pad(label, HOUR_COLUMN)), ...cells.map((cell) => pad(cell, width))].join(dim('│')).trimEnd();
  const today = localParts(Date.now(), timeZone);
  const names = days.map((weekday) => {
    const { year, month, day } = localParts(mondayOfWeek(week, timeZone) + (weekday - 1) * DAY + 12 * HOUR, timeZone);
    const isToday = year === today.year && month === today.month && day === today.day;
    return bold(fit(`${WEEKDAYS[weekday - 1]} ${day}${isToday ? ' •' : ''}`, width));
  });
  const body = rows.map((hour) => {
    const cells = days.map((weekday) =>
      cellLines(
        timed.filter((each) => each.hour === hour && each.weekday === weekday).map(({ task }) => task),
        width,
      ),
    );
    const height = Math.max(1, ...cells.map((cell) => cell.length));
    return Array.from({ length: height }, (_, at) =>
      line(
        at ? '' : `${String(hour).padStart(2, '0')}:00`,
        cells.map((cell) => cell[at] ?? ''),
      ),
    );
  });
  return [line('', names), dim(['─'.repeat(HOUR_COLUMN), ...days.map(() => '─'.repeat(width))].join('┼')), body, ''];
}

function isUneventful({ routineId, status, cause }: Numbered): boolean {
  return (
    routineId !== undefined &&
    (status === 'pending' || status === 'completed' || cause === 'gate-closed' || cause === 'superseded')
  );
}

/** Each group is one task, or the many occurrences of a routine that share an uneventful status. */
function folded(tasks: readonly Numbered[]): Numbered[][] {
  const groups = new Map<string, Numbered[]>();
  for (const task of tasks) {
    const key = isUneventful(task) ? `${task.routineId} ${lookOf(task).word}` : task.id;
    groups.set(key, groups.get(key) ?? []);
    groups.get(key)?.push(task);
  }
  return [...groups.values()]
    .flatMap((group) => (group.length > OCCURRENCES_LISTED ? [group] : group.map((task) => [task])))
    .sort(([a], [b]) => (a?.number ?? 0) - (b?.number ?? 0));
}

export function listLines(tasks: readonly Numbered[], timeZone: string, view: { team: boolean; all?: boolean }): Lines {
  const groups = view.all ? tasks.map((task) => [task]) : folded(tasks);
  const rows = groups.flatMap(([task, ...more]) => {
    if (!task) return [];
    const title = `${stageMark(task)}${view.team ? `${task.agent}: ` : ''}${task.title}${task.carried ? ` (from ${task.week})` : ''}`;
    const when = whenInWeek(task.carried ? { ...task, runAt: task.carried.ranAt } : task, timeZone);
    const routine = more.length > 0 ? `routine ×${more.length + 1}` : 'routine';
    const id = isUneventful(task) && !view.all ? routine : task.id;
    return [[String(task.number), when, statusOf(task), title, id]];
  });
  return tableWithIds(['#', 'When', 'Status', 'Task', 'Id'], rows, { keep: [0, 1, 2], right: [0] });
}
