// Morning, afternoon, evening and night: the time that each means alone, and what it makes of "at 7".
import { type Clock, readClock } from '../text/typed-text.ts';

/** The night's hours run past 24, into the next day. */
const PARTS = {
  morning: { usual: 9, first: 1, last: 11 },
  afternoon: { usual: 14, first: 12, last: 18 },
  evening: { usual: 18, first: 16, last: 23 },
  night: { usual: 22, first: 18, last: 29 },
};
export type DayPart = keyof typeof PARTS;
export const DAY_PART = Object.keys(PARTS).join('|');

/** What a day with no time means. */
export const USUAL_CLOCK: Clock = { hour: PARTS.morning.usual, minute: 0 };

export interface ClockInPart extends Clock {
  /** As in "Monday night at 2", which is on Tuesday. */
  isNextDay: boolean;
}

/** Undefined if the time does not lie in that part of the day, as in "morning at 7pm". */
export function clockInPart(part: DayPart, text?: string): ClockInPart | undefined {
  const { usual, first, last } = PARTS[part];
  if (text === undefined) return { hour: usual, minute: 0, isNextDay: false };
  const clock = readClock(text);
  if (!clock) return undefined;
  const namesItsHalf = /[a-z]|^0/.test(text) || clock.hour > 12;
  const hour = (namesItsHalf ? [0, 24] : [0, 12, 24])
    .map((later) => (namesItsHalf ? clock.hour : clock.hour % 12) + later)
    .find((each) => each >= first && each <= last);
  return hour === undefined ? undefined : { hour: hour % 24, minute: clock.minute, isNextDay: hour >= 24 };
}
