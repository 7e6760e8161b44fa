// An agent's tools inside a run.

import { Type } from '@sinclair/typebox';
import { AweekError, invalidInput } from '../../core/errors.ts';
import { Slug, Text } from '../../core/fields.ts';
import { noteKey } from '../../core/memory/notes.ts';
import { tidyJudgement, tidyQuestion, tidyReport } from '../../core/outcome/near-misses.ts';
import { Judgement, Report } from '../../core/outcome/run.ts';
import { type Delegation, delegationRefusal, originOf } from '../../core/task/delegation.ts';
import { kindOf } from '../../core/task/kinds.ts';
import { openQuestion, type Task } from '../../core/task/task.ts';
import { quoted } from '../../core/text/quote.ts';
import { daySpan, weekAt } from '../../core/time/time.ts';
import type { Transaction } from '../../store/files.ts';
import { readAgent } from '../../store/records/agents.ts';
import { addDelegated } from '../../store/records/delegated.ts';
import { draftsOf } from '../../store/records/drafts.ts';
import { notify } from '../../store/records/notifications.ts';
import { tasksWithStages } from '../../store/records/rounds.ts';
import { readRun, runsDuring, updateRun } from '../../store/records/runs.ts';
import { readTask, readWeek, saveTasks, tasksOfOpenWeeks } from '../../store/records/tasks.ts';
import { type Context, operation } from '../operation.ts';
import { applyChanges } from '../plan/changes.ts';
import { placeInTime, TaskInput, Week, weekOrCurrent } from '../plan/task-input.ts';
import { readRoster } from '../summary/roster.ts';
import { delegationFields, putInQueue } from '../tasks/inbox-task.ts';
import { byTime } from '../tasks/view.ts';

const MAX_OPEN_PROPOSALS = 50;

/** What an agent may put in a task of its own. Gate and verify commands are the owner's alone. */
const proposalFields = Type.Pick(TaskInput, ['title', 'prompt', 'priority', 'objectiveId', 'runAt', 'week']).properties;

const ALREADY_PROPOSED =
  'A task with this title is in that week already, so nothing was added. Give different work another title.';

const REVIEW_CANNOT_WAIT =
  'A review cannot wait for an answer. Call submit_review with your doubts in its notes, or end your turn: the owner then gets the result unjudged, with your question.';

/** Runs do not see each other, so the same follow-up is proposed again and again, each time in other words. */
function findProposed(tx: Transaction, slug: string, title: string, week: string): Task | undefined {
  return readWeek(tx, slug, week).tasks.find(
    (task) => task.source === 'plan' && task.status === 'pending' && noteKey(task.title) === noteKey(title),
  );
}

const ownTask = (tx: Transaction, { run }: Context): Task => readTask(tx, run.taskId, run.agent);

function prepareDelegation(tx: Transaction, context: Context, to: string, prompt: string): Delegation {
  const { run, config, now } = context;
  const today = runsDuring(tx, run.agent, daySpan(now, config.timeZone));
  return {
    parent: ownTask(tx, context),
    run: readRun(tx, run.id, run.agent),
    recipient: readAgent(tx, to),
    prompt,
    recipientTasks: tasksOfOpenWeeks(tx, to, weekAt(now, config.timeZone).key),
    sentToday: today.flatMap(({ delegated }) => delegated ?? []).length,
  };
}

export const operations = {
  report: operation({
    summary:
      'Say how your task ended. Call it last: done only when the work is finished, blocked when you need the owner, failed when it cannot be done',
    tool: 'report',
    tidy: tidyReport,
    effect: 'write',
    input: {
      outcome: Report.properties.outcome,
      summary: Text(20_000, 'What the owner should know, the result first'),
    },
    handler(report, { project, run }) {
      if (run.reviews && !run.judgement && report.outcome === 'done')
        throw new AweekError('ENO_VERDICT', 'A review is not done until it has a verdict.', 'Call submit_review.');
      project.transact((tx) => updateRun(tx, run, () => ({ report })));
      return { next: 'Recorded. End your turn now.' };
    },
  }),

  submitReview: operation({
    summary:
      'In a review only: hand in your verdict. approve passes the result on to the owner, and revise sends it back to its author',
    tool: 'submit_review',
    offeredIn: 'review',
    tidy: tidyJudgement,
    effect: 'write',
    input: {
      verdict: Judgement.properties.verdict,
      notes: Type.Optional(
        Text(8000, 'With revise, what to change and where. With approve, what the owner should know'),
      ),
    },
    handler(judgement, { project, run }) {
      if (!run.reviews) throw new AweekError('ENOT_REVIEWING', 'This tool is for a review.', 'Use report instead.');
      if (judgement.verdict === 'revise' && !judgement.notes)
        throw invalidInput('"notes" is missing.', 'Call it again, and say what the author should change.');
      project.transact((tx) => updateRun(tx, run, () => ({ judgement })));
      return { next: 'Recorded. End your turn now.' };
    },
  }),

  askOwner: operation({
    summary:
      'Ask the owner for a decision that only they can make, then end your turn. Your task goes on when they answer',
    tool: 'ask_owner',
    tidy: tidyQuestion,
    effect: 'write',
    input: { question: Text(3000) },
    handler({ question }, context) {
      context.project.transact((tx) => {
        const task = ownTask(tx, context);
        const open = openQuestion(task);
        const answered = task.questions?.filter(({ answer }) => answer !== undefined) ?? [];
        const asked = open?.includes(question) ? open : [open, question].filter(Boolean).join('\n');
        saveTasks(tx, [{ ...task, questions: [...answered, { question: asked }] }]);
      });
      if (context.run.reviews) return { next: REVIEW_CANNOT_WAIT };
      return { next: 'The owner will be asked. End your turn now: this conversation goes on with their answer.' };
    },
  }),

  delegate: operation({
    summary:
      'Delegate work to another agent. With wait, delegate all that you need and end your turn: you go on with the results once all have ended',
    tool: 'delegate',
    offeredIn: 'work',
    effect: 'write',
    wakes: true,
    input: { to: Slug, ...delegationFields, wait: Type.Optional(Type.Boolean()) },
    handler({ to, wait, ...work }, context) {
      const { project, config, run, now } = context;
      const sent = project.transact((tx) => {
        const delegation = prepareDelegation(tx, context, to, work.prompt);
        const { parent } = delegation;
        const { acts, name } = kindOf(parent);
        const refusal = acts
          ? delegationRefusal(delegation, config)
          : { rule: name, reason: `A ${name} run cannot delegate.` };
        if (refusal?.rule === 'limit') {
          const key = `delegation:${[run.agent, to].sort()}:${weekAt(now, config.timeZone).key}`;
          const title = `${run.agent} was stopped from handing work to ${to}`;
          notify(
            tx,
            {
              key,
              kind: 'problem',
              agent: run.agent,
              taskId: run.taskId,
              title,
              body: refusal.reason,
              mend: `aweek why ${run.taskId}`,
            },
            now,
          );
        }
        if (refusal) return refusal.reason;

        const task = putInQueue(tx, { ...work, agent: to, author: 'agent', origin: originOf(delegation) }, now);
        const child = {
          id: task.id,
          agent: to,
          title: task.title,
          state: wait ? ('await' as const) : ('sent' as const),
        };
        saveTasks(tx, [{ ...parent, children: [...(parent.children ?? []), child] }]);
        updateRun(tx, run, ({ delegated = [] }) => ({ delegated: [...delegated, task.id] }));
        if (!wait) addDelegated(tx, run.agent, task);
        return task;
      });
      if (typeof sent === 'string')
        throw new AweekError('EDELEGATION_REFUSED', sent, 'Do the work yourself, or report what is left.');
      const next = wait
        ? 'End your turn once you have delegated all that you need. Do not poll.'
        : 'A later run of yours is told the result.';
      return { taskId: sent.id, next };
    },
  }),

  roster: operation({
    summary: 'List the agents of the team, with what each is for and whether it can work',
    tool: 'roster',
    effect: 'read',
    input: {},
    handler: (_, context) => ({
      you: context.run.agent,
      agents: readRoster(context).agents.map(({ slug, description, state, access }) => ({
        slug,
        description,
        state,
        access,
      })),
    }),
  }),

  myWeek: operation({
    summary: 'List your own tasks for a week',
    tool: 'my_week',
    effect: 'read',
    input: { week: Type.Optional(Week) },
    handler(input, { project, config: { timeZone }, run, now }) {
      const week = weekOrCurrent(input.week, timeZone, now);
      const tasks = tasksWithStages(project, run.agent, week, timeZone, now)
        .filter(({ cause }) => cause !== 'gate-closed')
        .sort(byTime)
        .slice(0, 200);
      return {
        week,
        timeZone,
        tasks: tasks.map(({ id, title, source, status, runAt, reason, approvedAt }) => ({
          id,
          title,
          source,
          status,
          runAt,
          reason,
          draft: !approvedAt,
        })),
      };
    },
  }),

  proposeTask: operation({
    summary: 'Propose a follow-up task for yourself. It runs only once the owner approves it',
    tool: 'propose_task',
    effect: 'write',
    input: proposalFields,
    handler: (input, { project, config, run, now }) =>
      project.transact((tx) => {
        const known = findProposed(tx, run.agent, input.title, placeInTime(input, config.timeZone, now).week);
        if (known) return { taskId: known.id, week: known.week, next: ALREADY_PROPOSED };
        if (draftsOf(tx, run.agent).filter(({ author }) => author === 'agent').length >= MAX_OPEN_PROPOSALS) {
          throw new AweekError(
            'ETOO_MANY_PROPOSALS',
            `${MAX_OPEN_PROPOSALS} of your proposals wait for the owner already.`,
            'Mention it in your report.',
          );
        }
        const [task] = applyChanges(tx, [{ op: 'add', task: input }], { agent: run.agent, author: 'agent', now });
        const week = task?.week;
        const about = { agent: run.agent, week, title: `${run.agent} proposes a task`, body: quoted(input.title) };
        notify(
          tx,
          {
            ...about,
            key: `proposal:${run.id}:${week}`,
            kind: 'draft',
            mend: `aweek plan approve ${run.agent} --week ${week}`,
          },
          now,
        );
        return { taskId: task?.id, week };
      }),
  }),
};
