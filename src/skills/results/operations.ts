import { Type } from '@sinclair/typebox';
import { AweekError } from '../../core/errors.ts';
import { Count, Described, Id, OneOf, Prompt, Slug, Text } from '../../core/fields.ts';
import { kindOf } from '../../core/task/kinds.ts';
import type { Task } from '../../core/task/task.ts';
import { advance } from '../../core/task/task-life.ts';
import { lookAtChange } from '../../results/live-change.ts';
import { repositoryOf } from '../../results/repository.ts';
import { deciding } from '../../results/rulings.ts';
import { readTask, saveTasks } from '../../store/records/tasks.ts';
import { Confirmed, type Context, operation } from '../operation.ts';
import { AgentHint } from '../plan/task-input.ts';
import { showTask } from '../routines/occurrences.ts';
import { oweResultToSender } from '../tasks/reopening.ts';
import { viewTask } from '../tasks/view.ts';
import { acceptResult } from './accept.ts';
import { discardResult, restoreResult } from './discard.ts';
import { LISTED_STATES, listResults } from './list.ts';
import { requireEnded } from './refusals.ts';
import { showResult } from './show.ts';

const whichTask = { id: Id, agent: AgentHint };

/** The task is read once no other decision is under way. */
function decide<Result>(
  { project }: Context,
  { id, agent }: { id: string; agent?: string },
  work: (task: Task) => Promise<Result>,
): Promise<Result> {
  return deciding(project, () => work(showTask(project, id, agent)));
}

export const operations = {
  list: operation({
    summary: 'Lists results, the latest first, with how many there are in each state',
    effect: 'read',
    input: {
      agent: Type.Optional(Slug),
      states: Type.Optional(Type.Array(OneOf(LISTED_STATES), { description: 'All of them unless given' })),
      offset: Type.Optional(Described(Count, 'How many to pass over')),
      limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 1000, description: '50 unless given' })),
    },
    handler: (wanted, context) => listResults(context, wanted),
  }),

  show: operation({
    summary:
      "Shows a task's result: its summary, check and cost, its files with their text, and its change with the diff",
    effect: 'read',
    input: {
      ...whichTask,
      version: Type.Optional(Type.Integer({ minimum: 1, description: 'An earlier version; the first is 1' })),
      peek: Type.Optional(Type.Boolean({ description: 'Do not count its change as seen by the owner' })),
    },
    handler: ({ id, agent, ...manner }, context) => showResult(context, showTask(context.project, id, agent), manner),
  }),

  revise: operation({
    summary:
      'Sends a result back. The same task runs again, in its conversation, folder and branch, with fresh attempts',
    effect: 'write',
    wakes: true,
    input: { ...whichTask, text: Described(Prompt, "What to change, in the owner's words") },
    async handler({ id, agent, text }, { project, env, now }) {
      const found = showTask(project, id, agent);
      requireEnded(found, 'revise');
      if (kindOf(found).name === 'review')
        throw new AweekError(
          'ETASK_STATE',
          `Task ${id} is a review.`,
          `Send the result itself back: \`aweek revise ${found.reviews?.id}\`.`,
        );
      const live = await lookAtChange(project, repositoryOf(project, env), found);
      return project.transact((tx) => {
        const stored = readTask(tx, id, found.agent);
        // What has been merged is part of the base, from which the next version starts.
        const isOver = live?.standing === 'merged' || live?.standing === 'lost';
        const sentBack = advance(stored, { type: 'revise', text }, now);
        const task = isOver ? { ...sentBack, change: undefined } : sentBack;
        saveTasks(tx, [task]);
        oweResultToSender(tx, task);
        return { task: viewTask(task) };
      });
    },
  }),

  accept: operation({
    summary: 'Accepts a result. A change is merged into its base, or pushed as a pull request',
    effect: 'destructive',
    asksItself: true,
    wakes: true,
    input: {
      ...whichTask,
      head: Type.Optional(
        Type.String({
          pattern: '^[0-9a-fA-F]{7,64}$',
          expected: "a commit's hash, as `results show` gives it",
          description:
            'The commit that the owner has seen. Unset, the one last shown, or else the one that the run left',
        }),
      ),
      mustBeSeen: Type.Optional(Type.Boolean({ description: 'Without `head`, refuse a change that was never shown' })),
      pullRequest: Type.Optional(Type.Boolean({ description: 'Push it and open a pull request through gh' })),
      into: Type.Optional(Text(255, 'Another branch than its base')),
      confirmed: Confirmed,
    },
    handler: (input, context) => decide(context, input, (task) => acceptResult(context, task, input)),
  }),

  discard: operation({
    summary: 'Drops a result, which can be restored for retentionDays, or puts a failed task aside',
    effect: 'destructive',
    asksItself: true,
    wakes: true,
    input: { ...whichTask, reason: Type.Optional(Text(2000, "Why, for the agent's later runs")), confirmed: Confirmed },
    handler: (input, context) => decide(context, input, (task) => discardResult(context, task, input)),
  }),

  restore: operation({
    summary: 'Brings a discarded result back, with its files and its branch',
    effect: 'write',
    input: whichTask,
    handler: (input, context) => decide(context, input, (task) => restoreResult(context, task)),
  }),
};
