import { daySpan, localParts, localWallClockToUtc, WEEKDAYS } from '../time/time.ts';

/** The last time up to `now`, and the first after it, that the clock says `07:00` or `fri 16:00` in the zone. */
export function lastAndNext(setting: string, timeZone: string, now: number): { last: number; next: number } {
  const [hour = 0, minute = 0] = setting.slice(-5).split(':').map(Number);
  const wanted = WEEKDAYS.findIndex((name) => setting.startsWith(name.toLowerCase())) + 1;
  const find = (forward: boolean): number => {
    for (let span = daySpan(now, timeZone); ; span = daySpan(forward ? span.end : span.start - 1, timeZone)) {
      const { year, month, day, weekday } = localParts(span.start, timeZone);
      if (wanted > 0 && weekday !== wanted) continue;
      const at = localWallClockToUtc({ year, month, day, hour, minute }, timeZone);
      if (forward ? at > now : at <= now) return at;
    }
  };
  return { last: find(false), next: find(true) };
}
