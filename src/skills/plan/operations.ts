import { Type } from '@sinclair/typebox';
import { AweekError } from '../../core/errors.ts';
import { Described, Slug, Text } from '../../core/fields.ts';
import { commandsOf, type Task } from '../../core/task/task.ts';
import { checkWeek } from '../../core/time/time.ts';
import type { Files } from '../../store/files.ts';
import { agentFolder, readAgent, readStrategy } from '../../store/records/agents.ts';
import { draftsOf, revisionOf } from '../../store/records/drafts.ts';
import { readForecast } from '../../store/records/forecast.ts';
import { readProposal } from '../../store/records/proposals.ts';
import { readWeek, removeTasks } from '../../store/records/tasks.ts';
import { Confirmed, operation } from '../operation.ts';
import { byTime, type TaskView, viewTask } from '../tasks/view.ts';
import { applyChanges, approveDrafts, Change, replaceStrategy } from './changes.ts';
import { Week, weekOrCurrent } from './task-input.ts';

const whichDrafts = {
  agent: Slug,
  week: Type.Optional(Described(Week, 'Unset, all its drafts')),
  revision: Type.Optional(Text(64, 'From `plan show`: refuses a draft that has changed since')),
};

function chosenDrafts(files: Files, input: { agent: string; week?: string; revision?: string }): Task[] {
  const { slug } = readAgent(files, input.agent);
  const week = input.week && checkWeek(input.week);
  const drafts = draftsOf(files, slug, week);
  if (input.revision !== undefined && input.revision !== revisionOf(drafts)) {
    throw new AweekError(
      'ESTALE_REVISION',
      `The draft of ${slug} has changed since it was shown.`,
      `Look at it again with \`aweek plan show ${slug}\`.`,
    );
  }
  if (week && drafts.length === 0 && !readWeek(files, slug, week).approvedAt) {
    throw new AweekError(
      'ENO_DRAFT',
      `${slug} has no draft for ${week}.`,
      `Add tasks with \`aweek plan add ${slug}\`.`,
    );
  }
  return drafts;
}

const views = (tasks: readonly Task[]): TaskView[] => tasks.map((task) => viewTask(task));

export const operations = {
  readStrategy: operation({
    summary: "Reads an agent's plan.md",
    effect: 'read',
    input: { agent: Slug },
    handler({ agent }, { project }) {
      readAgent(project, agent);
      return { agent, path: project.path(`${agentFolder(agent)}/plan.md`), text: readStrategy(project, agent) };
    },
  }),

  writeStrategy: operation({
    summary: "Replaces an agent's plan.md. Dropping a long-term goal needs confirmation",
    effect: 'write',
    input: { agent: Slug, text: Text(250_000), confirmed: Confirmed },
    handler: ({ agent, text, confirmed }, { project }) =>
      project.transact((tx) => {
        readAgent(tx, agent);
        return { agent, droppedGoals: replaceStrategy(tx, agent, text, confirmed) };
      }),
  }),

  show: operation({
    summary:
      "Shows an agent's planned week, with its price, its draft's revision and the commands that approval lets run",
    effect: 'read',
    input: {
      agent: Slug,
      week: Type.Optional(Described(Week, 'Unset, its first week with a draft, or else this one')),
    },
    handler(input, { project, config, now }) {
      const { slug } = readAgent(project, input.agent);
      const draftWeeks = [...new Set(draftsOf(project, slug).map((task) => task.week))];
      const week = weekOrCurrent(input.week ?? draftWeeks[0], config.timeZone, now);
      const stored = readWeek(project, slug, week);
      const drafts = draftsOf(project, slug, week);
      const proposal = readProposal(project, slug, week);
      return {
        agent: slug,
        week,
        timeZone: config.timeZone,
        approved: stored.approvedAt !== undefined,
        draftWeeks,
        revision: revisionOf(drafts),
        tasks: views(stored.tasks.filter(({ source }) => source === 'plan')).sort(byTime),
        ...commandsOf(drafts),
        forecast: readForecast(project, slug, week, now),
        proposal: proposal && { note: proposal.note, strategyDiff: proposal.strategyDiff },
      };
    },
  }),

  adjust: operation({
    summary: 'Adds, edits, moves and removes tasks, all or nothing. Returns those added or edited',
    effect: 'write',
    wakes: true,
    input: { agent: Slug, changes: Type.Array(Change, { minItems: 1, maxItems: 2000 }) },
    handler: ({ agent, changes }, { project, now }) =>
      project.transact((tx) => {
        readAgent(tx, agent);
        const tasks = applyChanges(tx, changes, { agent, author: 'owner', now });
        return { tasks: views(tasks), ...commandsOf(tasks) };
      }),
  }),

  approve: operation({
    summary: "Approves an agent's draft, so that it runs",
    effect: 'write',
    wakes: true,
    input: whichDrafts,
    handler: (input, { project, now }) =>
      project.transact((tx) => {
        const tasks = approveDrafts(tx, input.agent, chosenDrafts(tx, input), now);
        return {
          agent: input.agent,
          weeks: [...new Set(tasks.map(({ week }) => week))],
          tasks: views(tasks),
          ...commandsOf(tasks),
        };
      }),
  }),

  reject: operation({
    summary: "Discards an agent's draft tasks",
    effect: 'destructive',
    input: { ...whichDrafts, confirmed: Confirmed },
    handler: (input, { project }) =>
      project.transact((tx) => {
        const drafts = chosenDrafts(tx, input);
        removeTasks(tx, drafts);
        return { agent: input.agent, tasks: views(drafts) };
      }),
  }),
};
