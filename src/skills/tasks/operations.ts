import { Type } from '@sinclair/typebox';
import { AweekError } from '../../core/errors.ts';
import { Id, OneOf, Prompt, Slug } from '../../core/fields.ts';
import { hasEnded } from '../../core/task/task.ts';
import { advance, type TaskEvent } from '../../core/task/task-life.ts';
import { openWorktree } from '../../git/worktrees.ts';
import { launch } from '../../heartbeat/launch.ts';
import { endReview } from '../../heartbeat/record/reviews.ts';
import { stopRuns } from '../../heartbeat/stop.ts';
import { announceEnd } from '../../notify/results.ts';
import { repositoryOf } from '../../results/repository.ts';
import { RUNNERS } from '../../runners/descriptions.ts';
import { readAgent } from '../../store/records/agents.ts';
import { findRun } from '../../store/records/runs.ts';
import { findTask, readTask, saveTasks, skippedAfter } from '../../store/records/tasks.ts';
import { Confirmed, type Context, operation } from '../operation.ts';
import { AgentHint, toVerify, workFields } from '../plan/task-input.ts';
import { showTask, takeTask } from '../routines/occurrences.ts';
import { viewRun } from '../runs/view.ts';
import { Unreadable } from '../unreadable.ts';
import { ancestorsOf, blockedBelow, delegatedBy, explainBlockedBelow } from './chain.ts';
import { deciding } from './deciding.ts';
import { inboxFields, putInQueue } from './inbox-task.ts';
import { type Refusals, refusalsOf } from './refusals.ts';
import { oweResultToSender, refuseEarlyRetry, reopenStages } from './reopening.ts';
import { reviewAgain } from './review-again.ts';
import { foresee, type TaskView, viewTask } from './view.ts';
import { explainTask } from './why.ts';

const whichTask = { id: Id, agent: AgentHint };
const CANCEL: TaskEvent = { type: 'skip', cause: 'cancelled', reason: 'The owner cancelled it.' };

function send(
  { project, env, now }: Context,
  { id, agent }: { id: string; agent?: string },
  event: TaskEvent,
): { task: TaskView } {
  return project.transact((tx) => {
    const task = advance(takeTask(tx, id, agent), event, now);
    saveTasks(tx, [task]);
    if (!hasEnded(task) || task.status === 'completed') reopenStages(tx, task, now);
    if (hasEnded(task)) {
      announceEnd(tx, task, task.reason ?? '', now);
      endReview(tx, env, task, now);
    } else {
      oweResultToSender(tx, task);
      reviewAgain(tx, task);
    }
    return { task: viewTask(task) };
  });
}

export const operations = {
  show: operation({
    summary: 'Shows a task with why it ran, did not or when it will, its runs, and the chain that it was handed along',
    effect: 'read',
    input: whichTask,
    handler({ id, agent }, context) {
      const { project } = context;
      const task = showTask(project, id, agent);
      const unreadable = new Unreadable();
      const runs = task.runs.flatMap(
        (run) => unreadable.or(undefined, task.agent, () => findRun(project, run, task.agent)) ?? [],
      );
      const last = runs.at(-1);
      const { reopen, ...refusals }: Refusals = last?.denials?.length
        ? refusalsOf(task, last, readAgent(project, task.agent), context.config)
        : { denials: [] };
      const foreseen = foresee(context);
      const blocked = blockedBelow(project, task);
      const why = explainBlockedBelow(explainTask(task, foreseen, context), blocked);
      const view: TaskView = { ...viewTask(task), waitsFor: foreseen.waitById.get(task.id)?.for };
      return {
        task: view,
        timeZone: context.config.timeZone,
        why: { ...why, mend: reopen ?? why.mend },
        runs: runs.map(viewRun),
        ...refusals,
        ancestors: ancestorsOf(project, task).map((each) => viewTask(each)),
        children: delegatedBy(project, task),
        /** The tasks down its chain at which it waits for the owner. */
        blockedAt: blocked.length > 0 ? blocked.map((each) => viewTask(each)) : undefined,
        issues: unreadable.issues,
      };
    },
  }),

  runNow: operation({
    summary: "Starts one job at once, in the caller's environment, whether or not a heartbeat is installed",
    effect: 'write',
    input: {
      agent: Slug,
      prompt: Prompt,
      title: inboxFields.title,
      verify: workFields.verify,
      timeoutSec: workFields.timeoutSec,
      isolation: workFields.isolation,
      reviewer: workFields.reviewer,
      model: workFields.model,
    },
    handler(work, { project, env, now }) {
      const task = project.transact((tx) =>
        putInQueue(tx, { ...work, verify: toVerify(work.verify), author: 'owner', priority: 'critical' }, now),
      );
      launch('worker', [project.dir, task.id], env);
      return { task: viewTask(task) };
    },
  }),

  retry: operation({
    summary: 'Reopens a failed, blocked or skipped task, with fresh attempts, in its old conversation',
    effect: 'write',
    wakes: true,
    input: {
      ...whichTask,
      fresh: Type.Optional(Type.Boolean({ description: 'Start a new conversation, with a summary of the old' })),
    },
    handler({ fresh, ...which }, context) {
      if (readTask(context.project, which.id, which.agent).status === 'completed') {
        throw new AweekError(
          'ETASK_STATE',
          `Task ${which.id} is completed.`,
          `To have it done again, send it back with \`aweek revise ${which.id}\`.`,
        );
      }
      const { project } = context;
      const stored = readTask(project, which.id, which.agent);
      refuseEarlyRetry(project, stored);
      const later = skippedAfter(project, stored);
      const { task } = send(context, which, { type: 'reopen', fresh });
      const views = later.map((each) => viewTask(findTask(project, each.id, each.agent) ?? each));
      return {
        task,
        skippedAfter: views.filter(({ status }) => status === 'skipped'),
        // A stage comes after all those before it, so their number gives the order.
        reopened: views
          .filter(({ status }) => status !== 'skipped')
          .sort((a, b) => (a.after?.length ?? 0) - (b.after?.length ?? 0)),
      };
    },
  }),

  answer: operation({
    summary: 'Answers a blocked task, which then goes on in the same conversation',
    effect: 'write',
    wakes: true,
    input: { ...whichTask, answer: Prompt },
    handler: ({ answer, ...which }, context) => send(context, which, { type: 'answer', answer }),
  }),

  ...deciding,

  cancel: operation({
    summary: 'Cancels a task, and ends its run if it has one under way',
    effect: 'destructive',
    wakes: true,
    input: { ...whichTask, confirmed: Confirmed },
    async handler({ id, agent }, context) {
      const { project, env } = context;
      if (showTask(project, id, agent).status !== 'in-progress') return send(context, { id, agent }, CANCEL);
      await stopRuns(project, env, 'cancel', (task) => task.id === id);
      const task = readTask(project, id, agent);
      return hasEnded(task) ? { task: viewTask(task) } : send(context, { id, agent }, CANCEL);
    },
  }),

  setStatus: operation({
    summary: "Sets a task's status by hand. The task then says so",
    effect: 'write',
    wakes: true,
    input: { ...whichTask, status: OneOf(['pending', 'completed', 'failed', 'skipped']) },
    handler: ({ status, ...which }, context) =>
      send(context, which, status === 'pending' ? { type: 'reopen' } : { type: 'set-by-owner', status }),
  }),

  open: operation({
    summary: "Gives the command and folder with which the owner takes a task's conversation over",
    effect: 'write',
    input: whichTask,
    async handler({ id, agent }, { project, env }) {
      const task = readTask(project, id, agent);
      const { conversation } = task;
      if (task.status === 'in-progress')
        throw new AweekError('ETASK_STATE', `Task ${id} is running.`, `Wait, or stop it with \`aweek cancel ${id}\`.`);
      if (!conversation)
        throw new AweekError('ENO_CONVERSATION', `Task ${id} has had no conversation.`, `See \`aweek why ${id}\`.`);
      if (conversation.machine)
        throw new AweekError(
          'ENO_CONVERSATION',
          `The conversation of ${id} is on ${conversation.machine}, and cannot go on here.`,
          `Read it with \`aweek logs ${id}\`, or go on with \`aweek revise ${id}\`.`,
        );
      const repository = repositoryOf(project, env);
      const isIsolated = conversation.folder.includes(`/${repository.projectId}/${task.agent}/${task.id}`);
      if (!isIsolated && conversation.folder !== project.dir)
        throw new AweekError(
          'ENO_CONVERSATION',
          `The conversation of ${id} was in ${conversation.folder}, before this project was moved or copied, and cannot go on here.`,
          `Read it with \`aweek logs ${id}\`.`,
        );
      const opening = {
        branch: task.change?.branch,
        startAt: async () => task.change?.head ?? task.start?.commit ?? 'HEAD',
      };
      const folder = isIsolated ? (await openWorktree(repository, task, opening)).folder : project.dir;
      return { folder, command: RUNNERS[conversation.runner].openCommand(conversation.id) };
    },
  }),
};
