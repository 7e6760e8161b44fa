import { Type } from '@sinclair/typebox';
import { AweekError, invalidInput } from '../../core/errors.ts';
import { Described, Id, Slug, Text } from '../../core/fields.ts';
import { instantsAfter } from '../../core/recurrence/recurrence.ts';
import {
  isPausedByAweek,
  OWNER_PAUSED,
  parseOccurrenceId,
  pastPause,
  type Routine,
  resumed,
} from '../../core/recurrence/routine.ts';
import { checkRule } from '../../core/recurrence/rule-check.ts';
import { commandsOf, type Task } from '../../core/task/task.ts';
import { advance } from '../../core/task/task-life.ts';
import { prose } from '../../core/text/quote.ts';
import { toIso, toMs } from '../../core/time/instant.ts';
import { formatLocal, parseLocalWallClock } from '../../core/time/time.ts';
import { launch } from '../../heartbeat/launch.ts';
import type { Files, Transaction } from '../../store/files.ts';
import { unlinkLatest } from '../../store/records/latest.ts';
import { readRoutine, readRoutines, storeRoutine, teamRoutines } from '../../store/records/routines.ts';
import { removeTask, saveTasks } from '../../store/records/tasks.ts';
import { mapAgentOrTeam } from '../agent-or-team.ts';
import { Confirmed, type Context, operation } from '../operation.ts';
import { placeInTime } from '../plan/task-input.ts';
import { viewTask } from '../tasks/view.ts';
import { addRoutine, deleteRoutine, editRoutine, RoutineEdit, routineFields, ruleFields } from './changes.ts';
import { startExtraRound } from './extra-round.ts';
import { chooseOccurrence, takeTask } from './occurrences.ts';
import { describeRule, firstRuns, type RoutineView, viewRoutine } from './view.ts';

const whichOccurrence = {
  id: Described(Id, "An occurrence's task id, or the routine's id"),
  at: Type.Optional(Text(40, "With a routine's id, the occurrence's date or wall clock. Unset, the next one")),
};

type Shown = { routine: RoutineView } & ReturnType<typeof commandsOf>;

function shown(files: Files, routine: Routine, { config, now }: Context): Shown {
  return { routine: viewRoutine(files, routine, config.timeZone, now), ...commandsOf([routine]) };
}

function change(context: Context, id: string, to: (stored: Routine) => Partial<Routine>): Shown {
  return context.project.transact((tx) => {
    const stored = pastPause(readRoutine(tx, id), context.now);
    return shown(tx, storeRoutine(tx, { ...stored, ...to(stored) }), context);
  });
}

function endOfPause(given: string, { config: { timeZone }, now }: Context): string {
  const at = parseLocalWallClock(given, timeZone);
  if (at <= now) throw invalidInput(`${formatLocal(at, timeZone)} is past.`, 'Give a time that is still to come.');
  return toIso(at);
}

function takeOccurrence(tx: Transaction, { id, at }: { id: string; at?: string }, now: number): Task {
  if (parseOccurrenceId(id) && at) throw invalidInput(`${id} names one occurrence already.`, 'Leave "at" out.');
  const task = takeTask(tx, parseOccurrenceId(id) ? id : chooseOccurrence(tx, readRoutine(tx, id), at, now));
  if (task.runs.length === 0) return task;
  throw new AweekError('ETASK_STATE', `${task.id} has begun already.`, `See \`aweek why ${task.id}\`.`);
}

export const operations = {
  preview: operation({
    summary: 'Checks a schedule and gives its next three runs',
    effect: 'read',
    input: ruleFields,
    handler(given, { config, now }) {
      const rule = checkRule(given, config.timeZone, now);
      const timeZone = rule.timeZone ?? config.timeZone;
      return {
        ...rule,
        schedule: describeRule(rule),
        timeZone,
        nextRuns: firstRuns(instantsAfter(rule, timeZone, now)),
      };
    },
  }),

  add: operation({
    summary:
      'Gives an agent a recurring task, by a phrase, a cron expression, an RRULE, an interval or the routines that it follows',
    effect: 'write',
    wakes: true,
    input: { agent: Slug, ...routineFields },
    handler: (input, context) =>
      context.project.transact((tx) => shown(tx, addRoutine(tx, input, context.now), context)),
  }),

  list: operation({
    summary: 'Lists the routines of one agent or of the team, each with its next three runs',
    effect: 'read',
    input: { agent: Type.Optional(Slug) },
    handler({ agent }, { project, config, now }) {
      const team = teamRoutines(project);
      const routinesOf = ({ slug }: { slug: string }): RoutineView[] =>
        readRoutines(project, slug).map((routine) => viewRoutine(project, routine, config.timeZone, now, team));
      const { results, issues } = mapAgentOrTeam(project, agent, routinesOf);
      return { routines: results.flat(), issues };
    },
  }),

  show: operation({
    summary: 'Shows a routine, with the commands that it lets run',
    effect: 'read',
    input: { id: Id },
    handler: ({ id }, context) => shown(context.project, readRoutine(context.project, id), context),
  }),

  edit: operation({
    summary: 'Changes a routine, and its occurrences that have not begun. null clears a field',
    effect: 'write',
    wakes: true,
    input: { id: Id, set: RoutineEdit },
    handler: ({ id, set }, context) =>
      context.project.transact((tx) => {
        const { routine, dropped } = editRoutine(tx, readRoutine(tx, id), set, context.now);
        return { ...shown(tx, routine, context), dropped: dropped.map((task) => viewTask(task)) };
      }),
  }),

  run: operation({
    summary: 'Starts one extra occurrence of a routine now, and then the stages that follow it',
    effect: 'write',
    input: { id: Id, alone: Type.Optional(Type.Boolean({ description: 'Leave out the routines that follow it' })) },
    handler({ id, alone = false }, { project, env, now }) {
      const { task, stages, leftOut } = project.transact((tx) => startExtraRound(tx, readRoutine(tx, id), alone, now));
      launch('worker', [project.dir, task.id], env);
      return { task: viewTask(task), stages: stages.map((stage) => viewTask(stage)), leftOut };
    },
  }),

  pause: operation({
    summary: 'Pauses a routine, for good or until a time. A run that is under way goes on',
    effect: 'write',
    wakes: true,
    input: {
      id: Id,
      until: Type.Optional(Text(40, "When it resumes by itself: an instant, or a wall clock in the project's zone")),
    },
    handler({ id, until: given }, context) {
      const until = given === undefined ? undefined : endOfPause(given, context);
      return change(context, id, ({ pause }) => {
        // The owner can make a pause of aweek's their own, which takes it out of the inbox.
        const kept = { reason: pause?.reason ?? OWNER_PAUSED, until };
        return { pause: isPausedByAweek({ pause: kept }) ? { reason: prose(OWNER_PAUSED, kept.reason) } : kept };
      });
    },
  }),

  resume: operation({
    summary: 'Resumes a routine from now on. What fell due while it was paused does not run',
    effect: 'write',
    wakes: true,
    input: { id: Id },
    handler: ({ id }, context) => change(context, id, (stored) => (stored.pause ? resumed(stored, context.now) : {})),
  }),

  remove: operation({
    summary: 'Removes a routine, with its occurrences that have not begun',
    effect: 'destructive',
    input: { id: Id, confirmed: Confirmed },
    handler: ({ id }, context) =>
      context.project.transact((tx) => {
        const stored = readRoutine(tx, id);
        if (stored.id !== id)
          throw invalidInput(`${id} is one occurrence.`, `Skip it, or remove the whole routine by ${stored.id}.`);
        const { routine } = shown(tx, stored, context);
        const dropped = deleteRoutine(tx, stored, context.now).map((task) => viewTask(task));
        unlinkLatest(tx, stored);
        return { routine: { ...routine, nextRuns: [] }, dropped };
      }),
  }),

  skip: operation({
    summary: 'Skips one occurrence of a routine',
    effect: 'write',
    input: whichOccurrence,
    handler: (which, { project, config, now }) =>
      project.transact((tx) => {
        const skip = { type: 'skip', cause: 'cancelled', reason: 'The owner skipped this occurrence.' } as const;
        const task = advance(takeOccurrence(tx, which, now), skip, now);
        saveTasks(tx, [task]);
        return { task: viewTask(task), timeZone: config.timeZone };
      }),
  }),

  move: operation({
    summary: 'Moves one occurrence of a routine. One that was skipped runs after all',
    effect: 'write',
    wakes: true,
    input: { ...whichOccurrence, to: Text(40, "An instant, or a wall clock in the project's zone") },
    handler: ({ to, ...which }, { project, config: { timeZone, staleTaskWindowMs }, now }) =>
      project.transact((tx) => {
        const stored = takeOccurrence(tx, which, now);
        const { runAt = '', week } = placeInTime({ runAt: to }, timeZone, now);
        if (toMs(runAt) < now - staleTaskWindowMs)
          throw invalidInput(`${formatLocal(runAt, timeZone)} is past.`, 'Give a time that is still to come.');
        const open = stored.status === 'pending' ? stored : advance(stored, { type: 'reopen' }, now);
        const task = { ...open, runAt, week, resumeNote: undefined, queuedAt: undefined, queuedMs: undefined };
        removeTask(tx, stored);
        saveTasks(tx, [task]);
        return { task: viewTask(task), timeZone };
      }),
  }),
};
