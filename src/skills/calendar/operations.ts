import { Type } from '@sinclair/typebox';
import { Slug } from '../../core/fields.ts';
import { stagesInOrder } from '../../core/recurrence/pipeline.ts';
import type { Task } from '../../core/task/task.ts';
import type { Files } from '../../store/files.ts';
import { tasksWithStages } from '../../store/records/rounds.ts';
import { teamRoutines } from '../../store/records/routines.ts';
import { mapAgentOrTeam } from '../agent-or-team.ts';
import { operation } from '../operation.ts';
import { Week, weekOrCurrent } from '../plan/task-input.ts';
import { byTime, taskViewer } from '../tasks/view.ts';
import { ics } from './ics.ts';

/** The stages of a round share its time, and each comes after those that it follows. */
function inOrderOfWork(files: Files, tasks: Task[]): Task[] {
  const stages = tasks.some(({ round }) => round) ? stagesInOrder(teamRoutines(files)) : [];
  const places = new Map(stages.map(({ id }, index) => [id, index + 1]));
  const placeOf = ({ routineId = '' }: Task): number => places.get(routineId) ?? 0;
  return tasks.sort((a, b) => byTime(a, b) || placeOf(a) - placeOf(b));
}

export const operations = {
  week: operation({
    summary: "Lists a week's tasks from the plan, routines and the agent's queue, for one agent or the team",
    effect: 'read',
    input: { agent: Type.Optional(Slug), week: Type.Optional(Week) },
    handler(input, context) {
      const { project, now } = context;
      const { timeZone } = context.config;
      const week = weekOrCurrent(input.week, timeZone, now);
      const tasksOf = ({ slug }: { slug: string }): Task[] =>
        project.derive(`tasks ${slug} ${week} ${timeZone}`, () => tasksWithStages(project, slug, week, timeZone, now));
      const { results, issues } = mapAgentOrTeam(project, input.agent, tasksOf);
      const tasks = inOrderOfWork(project, results.flat());
      return { week, timeZone, tasks: tasks.map(taskViewer(context)), issues };
    },
  }),

  ics,
};
