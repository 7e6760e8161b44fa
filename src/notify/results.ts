import { spendOf } from '../core/budget/budget.ts';
import { formatTokens } from '../core/budget/usage.ts';
import type { Notice } from '../core/notification.ts';
import type { Run } from '../core/outcome/run.ts';
import { describeOpinion } from '../core/result/reviewer.ts';
import { kindOf } from '../core/task/kinds.ts';
import { describeProof, type Task } from '../core/task/task.ts';
import { asName, quoted } from '../core/text/quote.ts';
import type { Environment } from '../files/environment.ts';
import { readConfig } from '../store/config.ts';
import type { Transaction } from '../store/files.ts';
import { saveOutboxEntry, toNotification } from '../store/records/notifications.ts';
import { readSlackSettings } from '../store/records/slack-settings.ts';
import { isChosen } from './chosen.ts';
import { bridgeIsRunning } from './slack/channel.ts';

const FILES_NAMED = 10;

/** Queues a notice for Slack without storing it among the owner's notifications. */
export function queueForSlack(tx: Transaction, notice: Notice, now: number): void {
  saveOutboxEntry(tx, { notification: toNotification(notice, now), deliveredTo: [], failures: 0 });
}

function describeResult(task: Task, run: Run): string {
  const { change, start } = task;
  const files = run.files ?? [];
  const more = files.length > FILES_NAMED ? ` and ${files.length - FILES_NAMED} more` : '';
  const branch = change?.branch ?? run.worktree?.branch;
  const facts = [
    files.length > 0 && `Files: ${files.slice(0, FILES_NAMED).map(asName).join(', ')}${more}`,
    branch && `Branch: ${branch}`,
    change && `Change${start?.base ? ` for ${start.base}` : ''}: ${change.size}`,
    change?.pullRequest && `Pull request: ${change.pullRequest}`,
    `${describeProof(task)} ${formatTokens(spendOf([run]).tokens)} tokens.`,
    describeOpinion(task),
  ];
  return [quoted(run.summary), facts.filter(Boolean).join('\n')].filter(Boolean).join('\n\n');
}

/** A completed task's result, as that run left it. Its files and diff are added when it is delivered. */
export function resultNotice(task: Task, run: Run): Omit<Notice, 'key'> {
  const { id, agent, title, revisions = [] } = task;
  const verb = revisions.some(({ reviewer }) => !reviewer) ? 'revised' : 'finished';
  const text = { title: `${agent} ${verb} "${title}"`, body: describeResult(task, run) };
  return { kind: 'result', ...text, agent, taskId: id, runId: run.id };
}

/** Called in the transaction that makes a result ready. It goes to the outbox only, for the channels that chose it. */
export function announceResult(tx: Transaction, env: Environment, task: Task, run: Run, now: number): void {
  // What a planning run made is announced as a draft.
  if (!kindOf(task).isOwnersWork) return;
  const { slackThread } = task;
  const { slackResults, notifyResults, notifyCommand } = readConfig(tx);
  const hasSlack = (): boolean => Boolean(readSlackSettings(tx, env).botToken) || bridgeIsRunning(tx);
  const channels = [
    ...(slackThread || (isChosen(slackResults, task) && hasSlack()) ? ['slack'] : []),
    ...(notifyCommand && isChosen(notifyResults, task) ? ['command'] : []),
  ];
  if (channels.length === 0) return;
  const notification = toNotification({ key: `result:${run.id}`, ...resultNotice(task, run), slackThread }, now);
  saveOutboxEntry(tx, { notification, channels, deliveredTo: [], failures: 0 });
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
