// The times of a week at which scheduled work does not start.
import { isAway } from '../../core/schedule/away.ts';
import { closedSpans } from '../../core/schedule/hours.ts';
import type { State } from '../../core/schedule/state.ts';
import { hoursOf, pauseOf } from '../../core/schedule/time-off.ts';
import { toIso, toMs } from '../../core/time/instant.ts';
import type { Span } from '../../core/time/time.ts';

export interface TimeOff {
  kind: 'away' | 'pause' | 'hours';
  agents: string[];
  /** The parts of the week that it takes. */
  spans: { from: string; until: string }[];
  /** When an absence or a pause ends, if it has an end. */
  until?: string;
  /** The working hours, outside which the spans lie. */
  hours?: string;
  /** The command that ends an absence or a pause that still lasts. */
  mend?: string;
}

const asInstants = ({ start, end }: Span): TimeOff['spans'][number] => ({ from: toIso(start), until: toIso(end) });

function within(week: Span, from: string, until?: string): TimeOff['spans'] {
  const part = { start: Math.max(week.start, toMs(from)), end: Math.min(week.end, until ? toMs(until) : week.end) };
  return part.start < part.end ? [asInstants(part)] : [];
}

/** Of one agent, or of the team. Working hours are known only as they are today, so a past week has none. */
export function timeOffIn(week: Span, { away, config, ...state }: State, now: number, only?: string): TimeOff[] {
  const agents = state.agents.map(({ agent }) => agent).filter(({ slug }) => !only || slug === only);
  const all: TimeOff[] = [];
  if (away)
    all.push({
      kind: 'away',
      agents: agents.map(({ slug }) => slug),
      spans: within(week, away.since, away.until),
      until: away.until,
      mend: isAway(away, now) ? 'aweek away --end' : undefined,
    });
  for (const { slug, pause } of agents) {
    const mend = pauseOf({ pause }, now) && `aweek resume ${slug}`;
    if (pause)
      all.push({ kind: 'pause', agents: [slug], spans: within(week, pause.at, pause.until), until: pause.until, mend });
  }
  for (const hours of new Set(now < week.end ? agents.map((agent) => hoursOf(agent, config)) : [])) {
    const keeping = agents.filter((agent) => hoursOf(agent, config) === hours).map(({ slug }) => slug);
    all.push({
      kind: 'hours',
      agents: keeping,
      spans: closedSpans(hours, config.timeZone, week).map(asInstants),
      hours,
    });
  }
  return all.filter(({ spans }) => spans.length > 0);
}
