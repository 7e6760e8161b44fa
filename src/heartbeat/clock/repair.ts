// Stores what core/schedule/clock-repair.ts decides, and tells the owner.
import {
  type ClockReturn,
  describeFault,
  doubtedUntil,
  isBehind,
  type Jump,
  type Reading,
} from '../../core/schedule/clock.ts';
import {
  holdBack,
  redateOutage,
  setBack,
  tiesAmong,
  undoSchedule,
  withoutFarWait,
} from '../../core/schedule/clock-repair.ts';
import { agentHold } from '../../core/schedule/waits.ts';
import { plural } from '../../core/text/text.ts';
import { toIso, toMs } from '../../core/time/instant.ts';
import { addWeeks, weekAt } from '../../core/time/time.ts';
import type { Environment } from '../../files/environment.ts';
import { readConfig } from '../../store/config.ts';
import type { Transaction } from '../../store/files.ts';
import { readAccounts, saveAccount } from '../../store/records/accounts.ts';
import { mapAgents, writeAgent } from '../../store/records/agents.ts';
import { forgetChoreMarks } from '../../store/records/chores.ts';
import { notify } from '../../store/records/notifications.ts';
import { readRoutines, saveRoutines } from '../../store/records/routines.ts';
import { readWeek, removeTasks, saveTasks, storedWeeks, tasksOfOpenWeeks } from '../../store/records/tasks.ts';
import { forgetUsage } from '../../store/records/usage.ts';
import { loadState } from '../state.ts';
import { redateHistory } from './history.ts';

export function repairClockEffects(
  tx: Transaction,
  env: Environment,
  { record, returned, caughtUp }: Reading,
  now: number,
): void {
  const done: string[] = [];
  const until = doubtedUntil(record, now);
  if (returned) done.push(...undo(tx, returned, now));
  if (until && record.doubted) hold(tx, env, record.doubted, until, now);
  else if (isBehind(record, now)) followClock(tx, now);
  if (!isBehind(record, now)) {
    const moved = redateHistory(tx, returned?.since ?? toMs(record.fault?.to ?? record.at), now);
    if (moved > 0) done.push(`${plural(moved, 'run')} took place under it, and will count as of today.`);
  }
  // The usage cache treats a day as final once the clock has passed it, so it may now be wrong.
  if (returned || caughtUp) mapAgents(tx, ({ slug }) => forgetUsage(tx, slug));

  const { fault } = record;
  if (!fault || !(returned || caughtUp || isBehind(record, now))) return;
  const { title, message } = describeFault(record, readConfig(tx).timeZone, now);
  const notice = { key: `clock:${title}:${fault.from}`, title, body: [message, ...done].join('\n') };
  notify(tx, { ...notice, kind: 'problem', mend: 'aweek doctor' }, now);
}

function hold(tx: Transaction, env: Environment, jump: Jump, until: number, now: number): void {
  const before = loadState(tx, env, toMs(jump.from)).state;
  const held = before.agents.filter((agentState) => agentHold(agentState, before, toMs(jump.from)));
  const wasHeld = (slug: string): boolean => held.some(({ agent }) => agent.slug === slug);
  saveTasks(tx, holdBack(loadState(tx, env, now).state, jump, until, wasHeld));
}

/** Undoes what a clock that ran ahead did to the schedule. Returns lines for the owner's notification. */
function undo(tx: Transaction, returned: ClockReturn, now: number): string[] {
  const { timeZone } = readConfig(tx);
  const firstWeek = addWeeks(weekAt(returned.since, timeZone).key, -2);
  const { results } = mapAgents(tx, (agent) => {
    const weeks = storedWeeks(tx, agent.slug).filter((week) => week >= firstWeek);
    const tasks = [
      ...tasksOfOpenWeeks(tx, agent.slug),
      ...weeks.flatMap((week) => readWeek(tx, agent.slug, week).tasks),
    ];
    return {
      agent,
      tasks: [...new Map(tasks.map((task) => [task.id, task])).values()],
      routines: readRoutines(tx, agent.slug),
    };
  });
  const ties = tiesAmong(results.flatMap(({ tasks }) => tasks));
  let [reopened, rewound] = [0, 0];
  for (const { agent, ...stored } of results) {
    const undone = undoSchedule(stored, returned, { timeZone, now, ...ties });
    removeTasks(tx, undone.unmade);
    saveTasks(tx, undone.tasks);
    saveRoutines(tx, agent.slug, undone.routines);
    reopened += undone.reopened.length;
    rewound += undone.routines.length;
    // Dated before the jump, a top-up hides nothing that was spent since.
    const clamp = (instant: string): string => (toMs(instant) > now ? toIso(returned.since) : instant);
    const { toppedUpAt, hiredAt, pause } = agent;
    const redated = {
      ...agent,
      hiredAt: clamp(hiredAt),
      toppedUpAt: toppedUpAt && clamp(toppedUpAt),
      pause: pause && { ...pause, at: clamp(pause.at) },
    };
    if (JSON.stringify(redated) !== JSON.stringify(agent)) writeAgent(tx, redated);
  }
  redateOutages(tx, now);
  forgetChoreMarks(tx);
  return [
    ...(reopened > 0 ? [`${plural(reopened, 'task')} that it skipped will run after all.`] : []),
    ...(rewound > 0 ? [`${plural(rewound, 'routine')} will keep to the right time again.`] : []),
  ];
}

/** Lets work go on by a clock that stays far behind. History is left as it is, since the clock may yet be put right. */
function followClock(tx: Transaction, now: number): void {
  const { timeZone } = readConfig(tx);
  mapAgents(tx, ({ slug }) => {
    saveRoutines(
      tx,
      slug,
      readRoutines(tx, slug).map((routine) => setBack(routine, timeZone, now)),
    );
    saveTasks(
      tx,
      tasksOfOpenWeeks(tx, slug).map((task) => withoutFarWait(task, now)),
    );
  });
  redateOutages(tx, now);
}

function redateOutages(tx: Transaction, now: number): void {
  for (const account of readAccounts(tx)) saveAccount(tx, redateOutage(account, now));
}
