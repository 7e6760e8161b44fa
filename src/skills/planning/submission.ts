// What a planning run hands in. A flaw anywhere writes nothing, and the agent is told so that it can try again.

import { type Static, type TObject, Type } from '@sinclair/typebox';
import type { Forecast } from '../../core/budget/forecast.ts';
import { AweekError, invalidInput } from '../../core/errors.ts';
import { Exactly, Text } from '../../core/fields.ts';
import type { Notice } from '../../core/notification.ts';
import type { Run } from '../../core/outcome/run.ts';
import { whyOwnerMustApprove } from '../../core/task/approval.ts';
import type { Task } from '../../core/task/task.ts';
import { inQuotes, quoted } from '../../core/text/quote.ts';
import { clip, oneLine, plural } from '../../core/text/text.ts';
import { formatLocal, parseLocalWallClock, weekSpan } from '../../core/time/time.ts';
import { readAgent, readStrategy } from '../../store/records/agents.ts';
import { draftsOf, revisionOf } from '../../store/records/drafts.ts';
import { readForecast } from '../../store/records/forecast.ts';
import { notify } from '../../store/records/notifications.ts';
import { type Proposal, readProposal, replaceableDrafts, writeProposal } from '../../store/records/proposals.ts';
import { removeTask } from '../../store/records/tasks.ts';
import type { Context } from '../operation.ts';
import { applyChanges, approveDrafts, asStored } from '../plan/changes.ts';
import { TaskInput } from '../plan/task-input.ts';
import { byTime } from '../tasks/view.ts';

const MAX_TASKS = 50;
const DIFF_TIMEOUT_MS = 5000;

/** Gate and verify commands are the owner's alone. */
const PlannedTask = Exactly(
  Type.Pick(TaskInput, ['title', 'prompt', 'priority', 'objectiveId', 'runAt', 'after']).properties,
);

export const submissionFields = {
  tasks: Type.Array(PlannedTask, { maxItems: MAX_TASKS }),
  note: Type.Optional(Text(1000, 'Why this plan, in a sentence or two for the owner')),
  strategy: Type.Optional(Text(250_000, 'The whole of plan.md as you would have it, if it should change')),
};
type Submission = Static<TObject<typeof submissionFields>>;

export function planningWeekOf(run: Run): string {
  if (run.plansWeek) return run.plansWeek;
  throw new AweekError('ENOT_PLANNING', 'This tool is for a planning run.', 'Use propose_task or remember instead.');
}

function checkTimes(tasks: Submission['tasks'], week: string, { config: { timeZone }, now }: Context): void {
  const { start, end } = weekSpan(week, timeZone);
  if (now >= end) throw invalidInput(`${week} is over.`, 'Report that you failed, and end your turn.');
  const from = Math.max(start, now);
  for (const { title, runAt } of tasks) {
    const at = runAt ? parseLocalWallClock(runAt, timeZone) : from;
    if (at < from || at >= end)
      throw invalidInput(
        `"${title}" is set for ${runAt}, which is not in what is left of ${week}.`,
        `Give a time between ${formatLocal(from, timeZone)} and ${formatLocal(end - 1, timeZone)}. Nothing was saved.`,
      );
  }
}

async function diffOf(before: string, after: string): Promise<string | undefined> {
  const [old, wanted] = [asStored(before), asStored(after)];
  if (old === wanted) return undefined;
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import('diff');
  const options = { context: 2, headerOptions: FILE_HEADERS_ONLY, timeout: DIFF_TIMEOUT_MS };
  const diff = createTwoFilesPatch('plan.md', 'plan.md', old, wanted, undefined, undefined, options);
  if (diff) return diff;
  throw invalidInput('"strategy" differs too much from plan.md.', 'Suggest fewer edits. Nothing was saved.');
}

function noticeOf(
  { agent, taskId }: Run,
  tasks: readonly Task[],
  { note, strategyDiff }: Proposal,
  { week, text: price }: Forecast,
  { approved, heldBecause, timeZone }: { approved: boolean; heldBecause?: string; timeZone: string },
): Notice {
  const listed = tasks
    .toSorted(byTime)
    .map(
      ({ title, runAt }) =>
        `- ${runAt ? `${formatLocal(runAt, timeZone)} ` : ''}${inQuotes(clip(oneLine(title), 100))}`,
    );
  const body = [
    quoted(note),
    ...listed,
    price,
    heldBecause && `It was not approved automatically, because ${heldBecause}.`,
    strategyDiff && `It also suggests edits to plan.md: see \`aweek plan show ${agent} --week ${week}\`.`,
  ];
  const waits = tasks.length > 0 && !approved;
  return {
    key: `plan:${taskId}`,
    kind: waits ? 'draft' : 'review',
    agent,
    week,
    title: `${agent} has ${waits ? 'drafted' : 'planned'} ${plural(tasks.length, 'task')} for ${week}${approved ? ', approved automatically' : ''}`,
    body: body.filter(Boolean).join('\n'),
    mend: `aweek plan ${waits ? 'approve' : 'show'} ${agent} --week ${week}`,
  };
}

export async function submitPlan(
  { tasks, note, strategy }: Submission,
  context: Context,
): Promise<{ week: string; taskIds: string[]; approved: boolean; forecast: string; next: string }> {
  const { project, config, run, now } = context;
  const { agent, taskId } = run;
  const week = planningWeekOf(run);
  checkTimes(tasks, week, context);
  const strategyDiff = strategy && (await diffOf(readStrategy(project, agent), strategy));
  return project.transact((tx) => {
    if (readProposal(tx, agent, week)?.taskId === taskId)
      throw new AweekError('EALREADY_SUBMITTED', `Your plan for ${week} is in already.`, 'Report, and end your turn.');
    for (const earlier of replaceableDrafts(tx, agent, week)) removeTask(tx, earlier);
    const changes = tasks.map((task) => ({ op: 'add' as const, task: { ...task, week } }));
    const added = applyChanges(tx, changes, { agent, author: 'agent', now });
    const proposal = { taskId, revisions: added.map((task) => revisionOf([task])), note, strategyDiff };
    writeProposal(tx, agent, week, proposal);

    const forecast = readForecast(tx, agent, week, now);
    const mayApprove = added.length > 0 && readAgent(tx, agent).autoApprove === true;
    const heldBecause = mayApprove ? whyOwnerMustApprove(draftsOf(tx, agent, week), added, forecast) : undefined;
    const approved = mayApprove && !heldBecause;
    if (approved) approveDrafts(tx, agent, added, now);
    notify(tx, noticeOf(run, added, proposal, forecast, { approved, heldBecause, timeZone: config.timeZone }), now);
    const taskIds = added.map(({ id }) => id);
    return { week, taskIds, approved, forecast: forecast.text, next: 'Submitted. Report done and end your turn.' };
  });
}
