// Time off as it lies on the days and hours of the project's zone.
import { toMs } from '../../core/time/instant.ts';
import type { TimeOff } from '../api-types.ts';
import { localTime } from '../time/local.ts';

const MINUTES_A_DAY = 24 * 60;

/** In minutes of the wall clock since a day's midnight. */
export interface DayPart {
  from: number;
  until: number;
}

function minutesInto(date: string, instant: string, timeZone: string): number {
  const time = localTime(toMs(instant), timeZone);
  return time.date < date ? 0 : time.date > date ? MINUTES_A_DAY : time.hour * 60 + time.minute;
}

export function partsOn(date: string, { spans }: TimeOff, timeZone: string): DayPart[] {
  return spans
    .map(({ from, until }) => ({ from: minutesInto(date, from, timeZone), until: minutesInto(date, until, timeZone) }))
    .filter(({ from, until }) => from < until);
}

/** The parts of the day in which none of the agents starts scheduled work. */
export function allOffOn(date: string, timeOff: TimeOff[], agents: readonly string[], timeZone: string): DayPart[] {
  const parts = timeOff.flatMap((each) => partsOn(date, each, timeZone).map((part) => ({ ...part, who: each.agents })));
  const edges = [...new Set(parts.flatMap(({ from, until }) => [from, until]))].sort((a, b) => a - b);
  const off: DayPart[] = [];
  edges.slice(1).forEach((until, index) => {
    const from = edges[index] ?? 0;
    const resting = new Set(parts.flatMap((part) => (part.from <= from && until <= part.until ? part.who : [])));
    if (!agents.every((agent) => resting.has(agent))) return;
    const last = off.at(-1);
    if (last?.until === from) last.until = until;
    else off.push({ from, until });
  });
  return off;
}

const clockOf = (minutes: number): string =>
  [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');

/** `all day`, or `until 09:00 and from 17:00`. */
export function describeParts(parts: readonly DayPart[]): string {
  const words = parts.map(({ from, until }) => {
    if (from === 0) return until === MINUTES_A_DAY ? 'all day' : `until ${clockOf(until)}`;
    return until === MINUTES_A_DAY ? `from ${clockOf(from)}` : `from ${clockOf(from)} to ${clockOf(until)}`;
  });
  return words.join(' and ');
}
