import { spendOf } from '../core/budget/budget.ts';
import { formatTokens } from '../core/budget/usage.ts';
import type { Notice } from '../core/notification.ts';
import type { Run } from '../core/outcome/run.ts';
import { kindOf } from '../core/task/kinds.ts';
import { describeProof, type Task } from '../core/task/task.ts';
import { asName, quoted } from '../core/text/quote.ts';
import type { Environment } from '../files/environment.ts';
import type { Transaction } from '../store/files.ts';
import { saveOutboxEntry, toNotification } from '../store/records/notifications.ts';
import { readSlackSettings } from '../store/records/slack-settings.ts';
import { bridgeIsRunning } from './slack/channel.ts';

const FILES_NAMED = 10;

/** Queues a notice for Slack without storing it among the owner's notifications. */
export function queueForSlack(tx: Transaction, notice: Notice, now: number): void {
  saveOutboxEntry(tx, { notification: toNotification(notice, now), deliveredTo: [], failures: 0 });
}

function describeResult(task: Task, run: Run): string {
  const files = run.files ?? [];
  const more = files.length > FILES_NAMED ? ` and ${files.length - FILES_NAMED} more` : '';
  const facts = [
    files.length > 0 && `Files: ${files.slice(0, FILES_NAMED).map(asName).join(', ')}${more}`,
    run.worktree && `Branch: ${run.worktree.branch}`,
    `${describeProof(task)} ${formatTokens(spendOf([run]).tokens)} tokens.`,
  ];
  return [quoted(run.summary), facts.filter(Boolean).join('\n')].filter(Boolean).join('\n\n');
}

/** Called in the transaction that completes a task. A result goes to the outbox only: it asks nothing of the owner. */
export function announceResult(tx: Transaction, env: Environment, task: Task, run: Run, now: number): void {
  // What a planning run made is announced as a draft.
  if (!kindOf(task).isOwnersWork) return;
  const { agent, slackThread } = task;
  if (!slackThread && !readSlackSettings(tx, env).botToken && !bridgeIsRunning(tx)) return;
  const text = { title: `${agent} finished "${task.title}"`, body: describeResult(task, run) };
  queueForSlack(
    tx,
    { key: `result:${run.id}`, kind: 'result', ...text, agent, taskId: task.id, runId: run.id, slackThread },
    now,
  );
}

/** Tells the thread that asked for a task that it has ended with no result. */
export function announceEnd(tx: Transaction, { id, agent, title, slackThread }: Task, body: string, now: number): void {
  const notice = {
    key: `ended:${id}:${now}`,
    title: `${agent} no longer works on "${title}"`,
    body,
    agent,
    taskId: id,
  };
  if (slackThread) queueForSlack(tx, { ...notice, kind: 'result', slackThread }, now);
}
