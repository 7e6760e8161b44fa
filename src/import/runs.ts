// aweek 0.2 kept a run in three places: the activity log, the usage file and a transcript. Here they become one record.

import { type Run, runId, type TranscriptEntry } from '../core/outcome/run.ts';
import type { Cause } from '../core/task/task.ts';
import { clip } from '../core/text/text.ts';
import { toMs } from '../core/time/instant.ts';
import { digest } from '../files/ids.ts';
import type { OldActivity, OldData, OldUsage } from './schemas.ts';

const MAX_TEXT = 4000;

interface Block {
  type?: string;
  text?: string;
  id?: string;
  name?: string;
  input?: unknown;
  tool_use_id?: string;
  content?: unknown;
  is_error?: boolean;
}

/** A line of Claude Code's stream-json. */
interface Line {
  type?: string;
  model?: string;
  result?: string;
  is_error?: boolean;
  total_cost_usd?: number;
  message?: { content?: Block[] };
}

function linesOf(stream: string): Line[] {
  return stream.split('\n').flatMap((text) => {
    try {
      return text.startsWith('{') ? [JSON.parse(text) as Line] : [];
    } catch {
      return [];
    }
  });
}

function entriesOf(lines: Line[], at: string): TranscriptEntry[] {
  const brief = (value: unknown): string =>
    clip(typeof value === 'string' ? value : JSON.stringify(value ?? ''), MAX_TEXT);
  const blocks = lines.flatMap(({ message }) => (Array.isArray(message?.content) ? message.content : []));
  return blocks.flatMap((block): TranscriptEntry[] => {
    const { type, id = '', name: tool = '', tool_use_id: called = '' } = block;
    if (type === 'text') return [{ at, type, text: brief(block.text) }];
    if (type === 'tool_use') {
      const input = brief(block.input);
      return [{ at, type: 'tool-call', id, tool, input: input.length < MAX_TEXT ? block.input : input }];
    }
    if (type !== 'tool_result') return [];
    return [{ at, type: 'tool-result', id: called, output: brief(block.content), isError: block.is_error === true }];
  });
}

/** 0.2 called every run that returned `completed`, whatever its exit. */
function failureOf(
  { status, metadata }: OldActivity,
  end: Line | undefined,
): { cause: Cause; reason: string } | undefined {
  const { exitCode, timedOut } = metadata?.execution ?? {};
  const said = metadata?.error?.message || (end?.is_error && end.result) || metadata?.result?.stderr || '';
  const because = (cause: Cause, what: string): ReturnType<typeof failureOf> => ({
    cause,
    reason: clip(`In aweek 0.2, its run ${what}. ${said}`.trim(), MAX_TEXT),
  });
  if (timedOut) return because('timeout', 'timed out');
  if (exitCode) return because('crash', `ended with exit ${exitCode}`);
  if (end?.is_error) return because('api-error', 'ended on an error');
  if (status === 'failed') return because('crash', 'failed');
  return exitCode === null ? because('crash', 'was killed') : undefined;
}

export interface OldRun {
  run: Run;
  /** The plan that its task was in, where 0.2 noted it. */
  week?: string;
  transcript: TranscriptEntry[];
}

function toRun(data: OldData, entry: OldActivity, usage: OldUsage[], stream: string, suffix: string): OldRun {
  const { execution, task } = entry.metadata ?? {};
  const startedAt = execution?.startedAt ?? entry.timestamp;
  const lines = linesOf(stream);
  const end = lines.findLast(({ type }) => type === 'result');
  const failure = failureOf(entry, end);
  const made = data.artifacts.filter(
    ({ taskId, createdAt }) => taskId === entry.taskId && (!createdAt || within(createdAt, startedAt, entry.timestamp)),
  );
  const run: Run = {
    id: runId(toMs(startedAt), suffix),
    agent: data.slug,
    taskId: `${entry.taskId ?? ''}`.replace(/^\W+|[^\w-]/g, '').slice(0, 100) || 'task-unknown',
    title: entry.title ?? entry.taskId ?? '',
    source: 'plan',
    runner: 'claude',
    access: 'shell',
    startedAt,
    spend: usage.map((each, nth) => ({
      at: each.timestamp,
      model: each.model ?? lines.find(({ model }) => model)?.model ?? 'unknown',
      input: each.inputTokens,
      output: each.outputTokens,
      reasoning: 0,
      cacheWrite: 0,
      cacheRead: 0,
      costUsd: each.costUsd || (nth === 0 && end?.total_cost_usd) || 0,
    })),
    outcome: failure ? 'failed' : 'completed',
    endedAt: execution?.completedAt ?? entry.timestamp,
    ...failure,
    summary: typeof end?.result === 'string' ? clip(end.result, MAX_TEXT) : undefined,
    files: made.map(({ filePath }) => filePath),
  };
  return { run, week: task?.week ?? undefined, transcript: entriesOf(lines, startedAt) };
}

function within(instant: string, from: string, to: string): boolean {
  return toMs(instant) >= toMs(from) && toMs(instant) <= toMs(to);
}

/** Oldest first. Every usage record is charged exactly once: one without an activity entry gets a run of its own. */
export function* oldRuns(data: OldData, readTranscript: (path: string) => string | undefined): Generator<OldRun> {
  const uncharged = new Set(data.usage);
  const ran = data.activity
    .filter(({ status, metadata }) => (status === 'completed' || status === 'failed') && !metadata?.review)
    .map((entry) => {
      const { startedAt, executionLogPath } = entry.metadata?.execution ?? {};
      const isIts = ({ sessionId, timestamp }: OldUsage): boolean =>
        Boolean(sessionId && executionLogPath?.endsWith(`_${sessionId}.jsonl`)) ||
        within(timestamp, startedAt ?? entry.timestamp, entry.timestamp);
      const usage = data.usage.filter((each) => each.taskId === entry.taskId && isIts(each) && uncharged.delete(each));
      return { entry, usage };
    });
  for (const usage of uncharged)
    ran.push({ entry: { timestamp: usage.timestamp, status: 'usage', taskId: usage.taskId }, usage: [usage] });
  ran.sort((a, b) => toMs(a.entry.timestamp) - toMs(b.entry.timestamp));
  for (const [index, { entry, usage }] of ran.entries()) {
    const { execution, result } = entry.metadata ?? {};
    const stream = (execution?.executionLogPath && readTranscript(execution.executionLogPath)) || result?.stdout;
    yield toRun(data, entry, usage, stream ?? '', digest(`${data.slug}/${index}`).slice(0, 8));
  }
}
