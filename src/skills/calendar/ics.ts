// The team's weeks for a calendar app. An event's UID is its task's id, so a second import updates it.

import { Type } from '@sinclair/typebox';
import type { ICalEventData, ICalEventStatus } from 'ical-generator';
import { AweekError } from '../../core/errors.ts';
import { Described, Slug } from '../../core/fields.ts';
import type { Mask } from '../../core/secrets/mask.ts';
import { isDraft, type Task } from '../../core/task/task.ts';
import { clip } from '../../core/text/text.ts';
import { DAY, MINUTE, toMs } from '../../core/time/instant.ts';
import { addWeeks, mondayOfWeek } from '../../core/time/time.ts';
import type { Files } from '../../store/files.ts';
import { mapAgents } from '../../store/records/agents.ts';
import { tasksWithStages } from '../../store/records/rounds.ts';
import { mapAgentOrTeam } from '../agent-or-team.ts';
import { operation } from '../operation.ts';
import { Week, weekOrCurrent } from '../plan/task-input.ts';
import { byTime } from '../tasks/view.ts';
import { sequencesOf } from './sequence.ts';

const EVENT_LENGTH = 30 * MINUTE;
const MAX_DESCRIPTION = 2000;

/** The format has no way to write a control character. */
const printable = (text: string): string => text.replace(/\r\n?/g, '\n').replace(/(?![\t\n])\p{Cc}/gu, '');

function timesOf(task: Task): Pick<ICalEventData, 'start' | 'end' | 'allDay'> {
  const at = task.runAt ?? (task.source === 'inbox' ? task.createdAt : undefined);
  if (at) return { start: new Date(at), end: new Date(toMs(at) + EVENT_LENGTH) };
  const monday = mondayOfWeek(task.week, 'UTC');
  return { start: new Date(monday), end: new Date(monday + 7 * DAY), allDay: true };
}

function eventOf(task: Task, now: number): ICalEventData {
  const state = isDraft(task) ? 'draft' : task.verified ? 'verified' : task.unconfirmed ? 'unconfirmed' : task.status;
  const status = { draft: 'TENTATIVE', skipped: 'CANCELLED' }[state as string] ?? 'CONFIRMED';
  const lines = [`Status: ${state}`, task.reason, `Task: ${task.id}`, `\n${task.prompt}`];
  return {
    id: `${task.id}@aweek`,
    ...timesOf(task),
    stamp: new Date(now),
    summary: printable(`${task.agent}: ${task.title}${state === 'pending' ? '' : ` (${state})`}`),
    description: printable(clip(lines.filter(Boolean).join('\n'), MAX_DESCRIPTION)),
    categories: [{ name: task.agent }],
    status: status as ICalEventStatus,
    transparency: 'TRANSPARENT' as ICalEventData['transparency'],
  };
}

interface Export {
  agent: string | undefined;
  first: string;
  weeks: number;
  timeZone: string;
  now: number;
  /** Applied to a task's words before they are cut, escaped and folded, after which no secret could be found. */
  mask?: Mask;
  /** For a subscription: how soon its app should ask again. */
  refreshSec?: number;
}

export async function exportWeeks(
  files: Files,
  { agent, first, weeks, timeZone, now, mask = (value) => value, refreshSec }: Export,
): Promise<{ ics: string; events: number }> {
  const keys = Array.from({ length: weeks }, (_, offset) => addWeeks(first, offset));
  const sequenceOf = await sequencesOf(files, mapAgents(files, ({ slug }) => slug).results, keys);
  const tasksOf = ({ slug }: { slug: string }): Task[] =>
    keys.flatMap((key) => tasksWithStages(files, slug, key, timeZone, now));
  const { results, issues } = mapAgentOrTeam(files, agent, tasksOf);
  // A subscribed calendar would take the missing events for deleted ones.
  if (issues[0]) throw new AweekError('EBAD_FILE', issues[0].message, 'Fix that file, or export one agent.');

  const events = results
    .flat()
    .sort(byTime)
    .map((task) => {
      const { title, reason, prompt } = task;
      return { ...eventOf({ ...task, ...mask({ title, reason, prompt }) }, now), sequence: sequenceOf(task) };
    });
  const { ICalCalendar } = await import('ical-generator');
  const name = agent ? `aweek: ${agent}` : 'aweek';
  const calendar = new ICalCalendar({ name, prodId: '//aweek//aweek//EN', ttl: refreshSec, events });
  return { ics: `${calendar.toString()}\r\n`, events: events.length };
}

export const ics = operation({
  summary: 'Exports weeks as iCalendar text, for one agent or the team',
  effect: 'read',
  input: {
    agent: Type.Optional(Slug),
    week: Type.Optional(Described(Week, 'The first week; unset, this one')),
    weeks: Type.Optional(
      Type.Integer({ minimum: 1, maximum: 53, description: 'How many; unset, 1 with "week" and else 4' }),
    ),
  },
  handler({ agent, week, weeks = week ? 1 : 4 }, { project, config: { timeZone }, now }) {
    return exportWeeks(project, { agent, first: weekOrCurrent(week, timeZone, now), weeks, timeZone, now });
  },
});
