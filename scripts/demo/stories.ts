// The made-up episodes that break the routine: a question, a failure and a delegation.

import type { Run } from '../../src/core/outcome/run.ts';
import { fixFor, type Task } from '../../src/core/task/task.ts';
import { advance } from '../../src/core/task/task-life.ts';
import { prose, quoted } from '../../src/core/text/quote.ts';
import { DAY, HOUR, MINUTE, toIso, toMs } from '../../src/core/time/instant.ts';
import { notify } from '../../src/store/records/notifications.ts';
import { type Job, memberNamed } from './cast.ts';
import type { Chronicle } from './chronicle.ts';

/** The last time that the clock showed this, at least an hour ago. */
function latest(past: Chronicle, clock: string): number {
  const today = past.at(past.now, clock);
  return today < past.now - HOUR ? today : past.at(past.now - DAY, clock);
}

function tell(
  past: Chronicle,
  kind: 'question' | 'failed',
  title: string,
  { task, run }: { task: Task; run: Run },
): void {
  const about = { agent: task.agent, taskId: task.id, runId: run.id, body: task.reason ?? '', mend: fixFor(task) };
  notify(past.tx, { key: `task:${run.id}`, kind, title, ...about }, toMs(run.endedAt ?? run.startedAt));
}

export function addQuestion(past: Chronicle): void {
  const support = memberNamed('support');
  const question = 'A household was billed twice for the annual plan. May I refund the second $59?';
  const job: Job = {
    title: 'Settle the double charge',
    prompt: 'Look into ticket 2291, about a double charge, and draft the reply.',
    size: 30,
    result: 'The second charge came from a retried payment. The reply waits for your decision.',
  };
  const at = latest(past, '11:00');
  const task = past.taskFor(support, job, at, { priority: 'high', questions: [{ question }] });
  const asked = past.record(support, job, task, at, {
    next: 'blocked',
    cause: 'question',
    reason: prose('It asks:', quoted(question)),
  });
  tell(past, 'question', `support has a question about "${job.title}"`, asked);
}

export function addFailure(past: Chronicle): void {
  const analyst = memberNamed('analyst');
  const job: Job = {
    title: 'Rebuild the cohort table',
    prompt: 'Rebuild the monthly cohort table from exports/events.csv.',
    size: 40,
    result: 'exports/events.csv is empty, so there is nothing to build the table from.',
  };
  const at = latest(past, '10:00');
  const reason = prose('The agent reported failure:', quoted(job.result));
  const failed = past.record(analyst, job, past.taskFor(analyst, job, at), at, {
    next: 'failed',
    cause: 'reported',
    reason,
  });
  tell(past, 'failed', `analyst failed at "${job.title}"`, failed);
}

export function addDelegation(past: Chronicle): void {
  const [writer, researcher] = [memberNamed('writer'), memberNamed('researcher')];
  const page: Job = {
    title: 'Rewrite the pricing page',
    prompt: "Rewrite the pricing page. Get rivals' current prices from the researcher.",
    size: 60,
    result: "The page leads with the family plan, which is $2 below the nearest rival's.",
    file: ['pricing.md', 'Solo: $4 a month', 'Family: $7 a month, for up to six', 'Both begin with two free weeks'],
  };
  const prices: Job = {
    title: "Collect rivals' prices",
    prompt: 'List the monthly prices of the five largest meal planners.',
    size: 80,
    result: 'Family plans cost from $9 to $14 a month.',
    file: ['prices.md', 'Solo plans: $3 to $8', 'Family plans: $9 to $14'],
  };
  const at = latest(past, '13:00');
  const sentAt = at + 3 * MINUTE;
  const parent = past.taskFor(writer, page, at);
  const sent = { source: 'inbox', author: 'agent', runAt: undefined, createdAt: toIso(sentAt) } as const;
  const child = past.taskFor(researcher, prices, sentAt, sent);
  const delegating = { ...page, size: 25, result: 'I have asked the researcher for the prices.', file: undefined };
  const children = [{ id: child.id, agent: child.agent, title: child.title, state: 'await' as const }];
  const reason = `It waits for the work that it delegated: ${child.id}.`;
  const first = past.record(writer, delegating, { ...parent, children }, at, {
    next: 'waiting',
    cause: 'delegated',
    reason,
  });
  first.run.delegated = [child.id];
  const origin = { from: writer.slug, taskId: parent.id, runId: first.run.id, chain: [writer.slug] };
  past.record(researcher, prices, { ...child, origin }, sentAt);
  past.record(writer, page, advance(first.task, { type: 'gather' }, at), at + 12 * MINUTE);
}
