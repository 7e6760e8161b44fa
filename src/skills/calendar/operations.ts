import { Type } from '@sinclair/typebox';
import { Slug } from '../../core/fields.ts';
import { stagesInOrder } from '../../core/recurrence/pipeline.ts';
import type { Routine } from '../../core/recurrence/routine.ts';
import { agentHold } from '../../core/schedule/waits.ts';
import { isDraft, type Task } from '../../core/task/task.ts';
import { toMs } from '../../core/time/instant.ts';
import { weekSpan } from '../../core/time/time.ts';
import { carriedInto } from '../../store/records/carried.ts';
import { distinctIssues, readAround } from '../../store/records/read-around.ts';
import { tasksWithStages } from '../../store/records/rounds.ts';
import { teamRoutines } from '../../store/records/routines.ts';
import { mapAgentOrTeam } from '../agent-or-team.ts';
import { type Context, operation } from '../operation.ts';
import { Week, weekOrCurrent } from '../plan/task-input.ts';
import { byTime, type Foreseen, foresee, type TaskView, viewTask } from '../tasks/view.ts';
import { ics } from './ics.ts';
import { pipelinesOf, stoppedRoutines } from './routine-notes.ts';
import { timeOffIn } from './time-off.ts';

export type CalendarTask = TaskView & {
  /** Set on a task of an earlier week. `ranAt` is when it last ran in this one. */
  carried?: { ranAt?: string };
};

/** The stages of a round share its time, and each comes after those that it follows. */
function inOrderOfWork(tasks: Task[], team: readonly Routine[]): Task[] {
  const places = new Map(stagesInOrder(team).map(({ id }, index) => [id, index + 1]));
  const placeOf = ({ routineId = '' }: Task): number => places.get(routineId) ?? 0;
  return tasks.sort((a, b) => byTime(a, b) || placeOf(a) - placeOf(b));
}

/** A task that the next tick will skip waits for nothing, but its agent's hold is still why it has not run. */
function viewWithHold(task: Task, { waitById, state }: Foreseen, { config, now }: Context): TaskView {
  const isOverdue = task.status === 'pending' && !isDraft(task) && toMs(task.runAt ?? '') <= now;
  const agentState = isOverdue && state.agents.find(({ agent }) => agent.slug === task.agent);
  const wait = waitById.get(task.id) ?? (agentState ? agentHold(agentState, state, now, task) : undefined);
  return viewTask(task, wait && { wait, timeZone: config.timeZone });
}

export const operations = {
  week: operation({
    summary:
      "Lists a week's tasks from the plan, routines and the agent's queue, and apart from them those of earlier weeks that run in it, with time off, paused routines and pipelines, for one agent or the team",
    effect: 'read',
    input: { agent: Type.Optional(Slug), week: Type.Optional(Week) },
    handler(input, context) {
      const { project, now } = context;
      const { timeZone } = context.config;
      const week = weekOrCurrent(input.week, timeZone, now);
      const span = { ...weekSpan(week, timeZone), key: week };
      const { results, issues } = mapAgentOrTeam(project, input.agent, ({ slug }) => ({
        own: project.derive(`tasks ${slug} ${week} ${timeZone}`, () =>
          tasksWithStages(project, slug, week, timeZone, now),
        ),
        earlier: readAround(project, slug, (files) => carriedInto(files, slug, span, now), []),
      }));
      const team = teamRoutines(project);
      const foreseen = foresee(context);
      const own = inOrderOfWork(
        results.flatMap((each) => each.own),
        team,
      );
      const earlier = results.flatMap((each) => each.earlier.result);
      return {
        week,
        timeZone,
        tasks: own.map((task): CalendarTask => viewWithHold(task, foreseen, context)),
        /** The tasks of earlier weeks that run in this one. */
        carried: earlier.map(
          ({ task, ranAt }): CalendarTask => ({ ...viewWithHold(task, foreseen, context), carried: { ranAt } }),
        ),
        timeOff: timeOffIn(span, foreseen.state, now, input.agent),
        stoppedRoutines: stoppedRoutines(team, span, context, input.agent),
        pipelines: pipelinesOf(own, team),
        issues: distinctIssues([...issues, ...results.flatMap((each) => each.earlier.issues)]),
      };
    },
  }),

  ics,
};
