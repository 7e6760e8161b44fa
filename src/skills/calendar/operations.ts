import { Type } from '@sinclair/typebox';
import { Slug } from '../../core/fields.ts';
import type { Task } from '../../core/task/task.ts';
import { tasksOfWeek } from '../../store/records/week-tasks.ts';
import { mapAgentOrTeam } from '../agent-or-team.ts';
import { operation } from '../operation.ts';
import { Week, weekOrCurrent } from '../plan/task-input.ts';
import { byTime, taskViewer } from '../tasks/view.ts';
import { ics } from './ics.ts';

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
        project.derive(`tasks ${slug} ${week} ${timeZone}`, () => tasksOfWeek(project, slug, week, timeZone, now));
      const { results, issues } = mapAgentOrTeam(project, input.agent, tasksOf);
      return { week, timeZone, tasks: results.flat().sort(byTime).map(taskViewer(context)), issues };
    },
  }),

  ics,
};
