// A planning run is an ordinary task in its agent's inbox, so it is claimed, capped, resumed and recorded like any.

import { filledIn } from '../../core/memory/strategy.ts';
import { pauseOf } from '../../core/schedule/time-off.ts';
import { isOpen, newTask, type Task } from '../../core/task/task.ts';
import { advance } from '../../core/task/task-life.ts';
import { DAY, toIso, toMs } from '../../core/time/instant.ts';
import { addWeeks, localDate, weekAt, weekSpan } from '../../core/time/time.ts';
import { readConfig } from '../../store/config.ts';
import type { Files, Transaction } from '../../store/files.ts';
import { mapAgents, readStrategy } from '../../store/records/agents.ts';
import { readProposal } from '../../store/records/proposals.ts';
import { readWeek, saveTasks, unfinishedTasks } from '../../store/records/tasks.ts';

/** A missed planning run is made up only this far into the week. After that a plan is not worth its cost. */
const CATCH_UP_FOR = 3 * DAY;

function instructions(week: string, timeZone: string): string {
  const { start, end } = weekSpan(week, timeZone);
  return `Draft your tasks for ${week}, Monday ${localDate(start, timeZone)} to Sunday ${localDate(end - 1, timeZone)}. Plan only: do none of the work now.

1. Call \`distil\` with no input to read what your journal has gained. Call it again with the facts that will still matter in a month, if any, and the page's \`through\`. Go on until no page is left.
2. Choose the few tasks that do most for your strategy. Carry over unfinished work that still matters, and take the owner's feedback into account. Repeat no routine and nothing that is planned already. Stay well inside your budget.
3. Call \`submit_plan\` once. Each prompt must stand by itself, since the run that gets it will not see this conversation: say what to produce and how to tell that it is done. Give \`runAt\` as a local time such as ${localDate(start, timeZone)}T09:00, and an \`objectiveId\` that names the goal served. If nothing is worth doing, submit no tasks and say why in \`note\`.
4. If plan.md is out of date, pass its whole new text as \`strategy\`. The owner is shown the difference and decides.`;
}

/** The agent's planning tasks that have not ended. */
export function openPlanning(files: Files, slug: string): Task[] {
  return unfinishedTasks(files, slug).filter((task) => task.plansWeek);
}

export function queuePlanning(
  tx: Transaction,
  fields: Pick<Task, 'id' | 'agent' | 'author' | 'priority'> & { plansWeek: string },
  now: number,
): Task {
  const { timeZone } = readConfig(tx);
  const task = newTask({
    ...fields,
    source: 'inbox',
    week: weekAt(now, timeZone).key,
    title: `Plan ${fields.plansWeek}`,
    prompt: instructions(fields.plansWeek, timeZone),
    createdAt: toIso(now),
    approvedAt: toIso(now),
  });
  saveTasks(tx, [task]);
  return task;
}

/** Gives each agent its one planning run for the week, which fell due at `dueAt`. False if any could not be read. */
export function queueWeeklyPlanning(tx: Transaction, week: string, dueAt: number, now: number): boolean {
  const current = weekAt(now, readConfig(tx).timeZone);
  const hasBegun = week === current.key;
  const filedIn = [addWeeks(week, -1), week];
  const { issues } = mapAgents(tx, ({ slug, hiredAt, pause, planning }) => {
    if (toMs(hiredAt) > dueAt) return;
    const open = openPlanning(tx, slug);
    const overtaken = open.filter(({ plansWeek = '', status }) => plansWeek < week && status !== 'in-progress');
    const skip = { type: 'skip', cause: 'superseded', reason: `It is time to plan ${week}.` } as const;
    saveTasks(
      tx,
      overtaken.map((task) => advance(task, skip, now)),
    );

    const id = `plan-${week}-${slug}`;
    const hadItsRun =
      readProposal(tx, slug, week) ||
      open.some((task) => task.plansWeek === week && isOpen(task)) ||
      filedIn.some((each) => readWeek(tx, slug, each).tasks.some((task) => task.id === id));
    const isTooLate = hasBegun && (now > current.start + CATCH_UP_FOR || readWeek(tx, slug, week).approvedAt);
    // With an empty plan.md there is nothing to plan from, and the run would be paid for all the same.
    const wanted = planning !== false && filledIn(readStrategy(tx, slug)) !== '';
    if (wanted && !pauseOf({ pause }, now) && !hadItsRun && !isTooLate)
      queuePlanning(tx, { id, agent: slug, author: 'aweek', priority: 'low', plansWeek: week }, now);
  });
  return issues.length === 0;
}

/** The reason to give if this is a planning task that has submitted no plan. */
export function missingPlan(files: Files, { id, agent, plansWeek }: Task): string | undefined {
  if (!plansWeek || readProposal(files, agent, plansWeek)?.taskId === id) return undefined;
  return 'It ended without calling submit_plan, so there is no draft.';
}
