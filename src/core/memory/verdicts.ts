// What the owner and reviewers made of an agent's results, as its later runs are told it.
import { openRevision, RESOLVE } from '../result/state.ts';
import { kindOf } from '../task/kinds.ts';
import type { Task } from '../task/task.ts';
import { inQuotes } from '../text/quote.ts';
import { clip, oneLine } from '../text/text.ts';
import { toMs } from '../time/instant.ts';
import { localDate } from '../time/time.ts';

/** So that one long note leaves room for others. */
const MAX_WORDS = 350;

export interface Remark {
  task: Task;
  at: string;
  verdict: 'accepted' | 'discarded' | 'approved' | 'rejected' | 'sent back';
  /** Absent if it is the owner's. */
  reviewer?: string;
  text?: string;
  /** How often the same was said of the same routine or title. `at` is the latest. */
  times: number;
}

function remarksOn(task: Task): Remark[] {
  const { revisions = [], opinion, ruling, status, endedAt, createdAt } = task;
  const remarks: Omit<Remark, 'task' | 'times'>[] = revisions
    .filter(({ text }) => text !== RESOLVE)
    .map(({ at, reviewer, text }) => ({
      at,
      verdict: 'sent back',
      reviewer,
      text,
    }));
  if (opinion?.verdict === 'approved' || opinion?.verdict === 'rejected')
    remarks.push({
      at: endedAt ?? createdAt,
      verdict: opinion.verdict,
      reviewer: opinion.reviewer,
      text: opinion.text,
    });
  // Nobody judged a pull request that was opened unasked, or a failure that was cleared without a word.
  if (ruling && ruling.through !== 'agent' && (status === 'completed' || ruling.note))
    remarks.push({ at: ruling.at, verdict: ruling.state, text: ruling.note });
  return remarks.map((remark) => ({ ...remark, text: oneLine(remark.text ?? '') || undefined, task, times: 1 }));
}

/**
 * What `reader` should know of `tasks`: first what was said of its own routine or title, and within that and the rest,
 * words before bare verdicts, each newest first. The revision that it is working on is its instruction, not a remark.
 */
export function remarksFor(reader: Task, tasks: readonly Task[]): Remark[] {
  const own = { ...reader, revisions: openRevision(reader) ? reader.revisions?.slice(0, -1) : reader.revisions };
  const newestFirst = [...tasks.filter(({ id }) => id !== reader.id), own]
    .filter((task) => kindOf(task).isOwnersWork)
    .flatMap(remarksOn)
    .reverse()
    .sort((a, b) => toMs(b.at) - toMs(a.at));
  const distinct = new Map<string, Remark>();
  for (const remark of newestFirst) {
    const { task, verdict, reviewer, text } = remark;
    const key = JSON.stringify([task === own, task.routineId ?? task.title, verdict, reviewer, text]);
    const newer = distinct.get(key);
    distinct.set(key, newer ? { ...newer, times: newer.times + 1 } : remark);
  }
  const isAlike = ({ routineId, title }: Task): boolean =>
    title === reader.title || (routineId !== undefined && routineId === reader.routineId);
  const rank = ({ task, text }: Remark): number => (isAlike(task) ? 0 : 2) + (text ? 0 : 1);
  return [...distinct.values()].sort((a, b) => rank(a) - rank(b));
}

/** An agent may have written the title, so it is quoted like a reviewer's words. Only the owner's stand bare. */
export function describeRemark(remark: Remark, reader: Task, timeZone: string): string {
  const { task, at, verdict, reviewer, text, times } = remark;
  const subject = task.id === reader.id ? 'This task' : inQuotes(clip(task.title, 80));
  const when = `${times > 1 ? `${times} times, last ` : ''}on ${localDate(at, timeZone)}`;
  const words = text && (reviewer ? inQuotes(clip(text, MAX_WORDS)) : clip(text, MAX_WORDS));
  return `${subject} was ${verdict}${reviewer ? ` by ${reviewer}` : ''} ${when}${words ? `: ${words}` : '.'}`;
}
