// Records of runs that never happened, for the demo's past and the benchmarks' history.

import { type Run, runId } from '../../src/core/outcome/run.ts';
import type { Verdict } from '../../src/core/outcome/verdict.ts';
import type { Task } from '../../src/core/task/task.ts';
import { advance } from '../../src/core/task/task-life.ts';
import { MINUTE, toIso } from '../../src/core/time/instant.ts';
import { digest, randomSuffix } from '../../src/files/ids.ts';

export interface MadeUpRun extends Pick<Run, 'runner' | 'access' | 'summary'> {
  id?: string;
  startedAt: number;
  tokens: number;
  model: [name: string, usdPerMillion: number];
  /** Unset, it completes. */
  verdict?: Extract<Verdict, { next: 'failed' | 'blocked' | 'waiting' | 'skipped' }>;
}

const TOKENS_A_MINUTE = 14_000;

/** The amount, give or take a quarter, and the same for the same key. */
export function roughly(amount: number, key: string): number {
  return Math.round(amount * (0.75 + Number.parseInt(digest(key).slice(0, 4), 16) / 0x20000));
}

/** The task as one run leaves it, and that run's record. */
export function pretendRun(task: Task, madeUp: MadeUpRun): { task: Task; run: Run & { endedAt: string } } {
  const { startedAt, tokens, model, verdict, ...particulars } = madeUp;
  const endedAt = startedAt + Math.round((tokens / TOKENS_A_MINUTE) * MINUTE);
  const share = (part: number): number => Math.round(tokens * part);
  const counts = { input: share(0.1), output: share(0.15), reasoning: 0, cacheWrite: share(0.35), cacheRead: share(4) };
  const verified = !verdict && task.verify !== undefined;
  const run = {
    id: runId(startedAt, randomSuffix()),
    agent: task.agent,
    taskId: task.id,
    title: task.title,
    source: task.source,
    routineId: task.routineId,
    ...particulars,
    startedAt: toIso(startedAt),
    endedAt: toIso(endedAt),
    spend: [{ at: toIso(startedAt), model: model[0], ...counts, costUsd: (tokens * model[1]) / 1e6 }],
    outcome: verdict?.next ?? ('completed' as const),
    cause: verdict?.cause,
    reason: verdict?.reason,
    check: verified ? { passed: true, output: 'Tests  412 passed (412)' } : undefined,
  };
  const claimed = advance(task, { type: 'claim', runId: run.id }, startedAt);
  return {
    task: advance(claimed, { type: 'finish', verdict: verdict ?? { next: 'completed', verified } }, endedAt),
    run,
  };
}
