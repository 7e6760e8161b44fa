// The plans, inbox, routines and goals of aweek 0.2, in today's form.
import { Slug } from '../core/fields.ts';
import type { Run } from '../core/outcome/run.ts';
import { wallClockOf } from '../core/recurrence/recurrence.ts';
import { occurrence, type Routine } from '../core/recurrence/routine.ts';
import { checkRule } from '../core/recurrence/rule-check.ts';
import { newTask, type Task, type Work } from '../core/task/task.ts';
import { advance } from '../core/task/task-life.ts';
import { clip, titleFrom } from '../core/text/text.ts';
import { compact, toIso, toMs } from '../core/time/instant.ts';
import { checkTimeZone, currentWeekKey } from '../core/time/time.ts';
import type { OldAim, OldData, OldRoutine, OldTask, OldWork } from './schemas.ts';

export interface Setting {
  timeZone: string;
  now: number;
}

function workOf({ title, prompt, priority, objectiveId }: OldWork): Work {
  const text = prompt?.trim() || title?.trim() || '(no prompt)';
  return {
    title: clip(title?.trim() || titleFrom(text), 200),
    prompt: text,
    priority: priority ?? 'medium',
    objectiveId: objectiveId?.trim() || undefined,
  };
}

type Standing = Pick<Task, 'status' | 'cause' | 'reason'>;

export const isReview = ({ objectiveId }: { objectiveId?: string | null }): boolean =>
  objectiveId === 'daily-review' || objectiveId === 'weekly-review';

function standingOf(old: OldTask, last: Run | undefined, wasLate: boolean): Standing {
  switch (old.status) {
    case 'pending':
      // 0.2 wrote these without a model. As tasks they would now spend tokens.
      if (!isReview(old)) return { status: 'pending' };
      return { status: 'skipped', cause: 'cancelled', reason: 'Reviews are no longer tasks: see `aweek review`.' };
    case 'in-progress':
      return { status: 'failed', cause: 'crash', reason: 'aweek 0.2 began it and never recorded its end.' };
    case 'delegated':
      return {
        status: 'skipped',
        cause: 'delegated',
        reason: `It was delegated to ${old.delegatedTo ?? 'another agent'}.`,
      };
    case 'skipped':
      return wasLate
        ? { status: 'skipped', cause: 'missed', reason: 'aweek 0.2 found it too late to start.' }
        : { status: 'skipped', cause: 'cancelled', reason: 'It was skipped in aweek 0.2.' };
    case 'failed':
      return { status: 'failed', cause: last?.cause ?? 'crash', reason: last?.reason ?? 'It failed in aweek 0.2.' };
    case 'completed': {
      if (last?.outcome === 'failed') return { status: 'failed', cause: last.cause, reason: last.reason };
      if (isReview(old)) return { status: 'completed', reason: 'aweek 0.2 wrote this review.' };
      const doubt = `It finished, but aweek 0.2 doubted the result. ${old.warnings?.join(' ') ?? ''}`.trim();
      return { status: 'completed', reason: old.outcomeAchieved === false ? doubt : undefined };
    }
  }
}

export function taskFromPlan(
  data: OldData,
  plan: OldData['weeks'][number],
  old: OldTask,
  runs: Run[],
  { timeZone, now }: Setting,
): Task {
  const createdAt = plan.createdAt ?? toIso(now);
  const runAt = old.runAt ? toIso(toMs(old.runAt)) : undefined;
  const skip = data.activity.findLast(({ taskId, status }) => taskId === old.id && status === 'skipped');
  const standing = standingOf(old, runs.at(-1), skip?.metadata?.reason === 'stale_runAt');
  const open = standing.status === 'pending';
  const ended = old.completedAt ?? runs.at(-1)?.endedAt ?? skip?.timestamp ?? runAt ?? createdAt;
  return newTask({
    id: old.id,
    agent: data.slug,
    week: runAt ? currentWeekKey(timeZone, runAt) : plan.week,
    source: 'plan',
    ...workOf(old),
    runAt,
    author: 'owner',
    createdAt,
    approvedAt: open && plan.approved === false ? undefined : createdAt,
    ...standing,
    verified: standing.status === 'completed' ? false : undefined,
    endedAt: open ? undefined : toIso(Math.min(now, toMs(ended))),
    runs: runs.map(({ id }) => id),
  });
}

/** 0.2 never ran its inbox, so what is there has piled up, and would all start at once. */
function standingOfMessage({ status, type, result, rejectionReason }: OldData['inbox'][number]): Standing {
  if (status === 'completed') return { status, reason: result ?? 'It was completed in aweek 0.2.' };
  if (status === 'rejected')
    return { status: 'skipped', cause: 'cancelled', reason: rejectionReason ?? 'It was rejected in aweek 0.2.' };
  if ((type ?? 'task-delegation') !== 'task-delegation')
    return { status: 'skipped', cause: 'cancelled', reason: "It was a note in aweek 0.2's inbox, not work." };
  return { status: 'blocked', cause: 'delegated', reason: "It lay in aweek 0.2's inbox, and runs only if you say so." };
}

export function taskFromMessage(slug: string, message: OldData['inbox'][number], { timeZone }: Setting): Task {
  const { from, createdAt } = message;
  const standing = standingOfMessage(message);
  return newTask({
    id: `task-${message.id}`,
    agent: slug,
    week: currentWeekKey(timeZone, createdAt),
    source: 'inbox',
    ...workOf({ prompt: message.taskDescription, priority: message.priority }),
    context: message.context?.trim() || undefined,
    origin: from && new RegExp(Slug.pattern ?? '').test(from) ? { from, chain: [from] } : undefined,
    author: 'agent',
    createdAt,
    approvedAt: createdAt,
    ...standing,
    endedAt: standing.status === 'blocked' ? undefined : (message.completedAt ?? createdAt),
  });
}

/** Its mark is now, since 0.2 has stored as tasks whatever fell due before. */
export function routineFrom(agent: string, id: string, old: OldRoutine, setting: Setting): Routine {
  const { freq, interval, dtStart, byDay, byMonthDay, bySetPos, count, until } = old.rule;
  const timeZone = checkTimeZone(old.rule.timeZone ?? setting.timeZone);
  const parts = {
    FREQ: freq.toUpperCase(),
    INTERVAL: interval,
    BYDAY: byDay,
    BYMONTHDAY: freq === 'monthly' && byMonthDay,
    BYSETPOS: freq === 'monthly' && byDay?.length && bySetPos,
    COUNT: count,
    UNTIL: until && `${compact(toMs(until))}Z`,
  };
  const given = Object.entries(parts).filter(([, value]) => value && String(value));
  const rrule = `DTSTART:${compact(wallClockOf(toMs(dtStart), timeZone))} ${given.map((part) => part.join('=')).join(';')}`;
  return {
    id,
    agent,
    ...workOf(old.template),
    ...checkRule({ rrule, timeZone }, timeZone, toMs(dtStart) - 60_000),
    createdAt: old.createdAt,
    mark: { at: toIso(setting.now) },
  };
}

/** Undefined when both the occurrence and the time that it was moved to are past. */
export function taskFromException(
  routine: Routine,
  { originalRunAt, kind, override }: NonNullable<OldRoutine['exceptions']>[number],
  template: OldWork,
  { timeZone, now }: Setting,
): Task | undefined {
  const runAt = toMs((kind === 'override' && override?.runAt) || originalRunAt);
  if (Math.max(runAt, toMs(originalRunAt)) <= now) return undefined;
  const task = occurrence(routine, toMs(originalRunAt), timeZone);
  if (kind === 'skip')
    return advance(task, { type: 'skip', cause: 'cancelled', reason: 'The owner skipped this occurrence.' }, now);
  return {
    ...task,
    ...workOf({ ...template, ...override }),
    runAt: toIso(runAt),
    week: currentWeekKey(timeZone, runAt),
  };
}

function aimLine(aim: OldAim): string {
  if (typeof aim === 'string') return `- ${aim}`;
  const state = aim.status && !['active', 'planned'].includes(aim.status) ? ` (${aim.status})` : '';
  return `- ${aim.description ?? aim.title ?? JSON.stringify(aim)}${state}`;
}

/** The strategy with the goals and monthly plans that 0.2 kept as JSON, where it lacks them, and how many those are. */
export function withOldGoals(strategy: string, { agent, months }: OldData): { text: string; added: number } {
  let added = 0;
  const missing = (aims: OldAim[]): string[] => {
    const lines = aims.map(aimLine).filter((line) => !strategy.includes(line.slice(2)));
    added += lines.length;
    return lines;
  };
  const monthly = months.flatMap(({ month, summary, objectives }) => {
    const lines = missing([...(summary ? [summary] : []), ...(objectives ?? [])]);
    return lines.length > 0 ? [`### ${month ?? 'Undated'}`, ...lines] : [];
  });
  const text = under('Monthly plans', monthly, under('Long-term goals', missing(agent.goals ?? []), strategy));
  return { text, added };
}

/** Adds the lines at the end of that section, which it makes if need be. */
function under(heading: string, lines: string[], text: string): string {
  if (lines.length === 0) return text;
  const section = new RegExp(`^## +${heading}[^]*?(?=^##? |$(?![^]))`, 'im');
  const whole = section.test(text) ? text : `${text.trimEnd()}\n\n## ${heading}\n`;
  return `${whole.replace(section, (found) => `${found.trimEnd()}\n\n${lines.join('\n')}\n\n`).trim()}\n`;
}
