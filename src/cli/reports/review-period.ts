import { daySpan, localDate, localParts } from '../../core/time/time.ts';

/** On a Monday there is little to review in this week. */
export function defaultReviewWeek(timeZone: string): 'last' | 'this' {
  return localParts(Date.now(), timeZone).weekday === 1 ? 'last' : 'this';
}

export function parseDay(typed: string, timeZone: string): string {
  const word = typed.trim().toLowerCase();
  if (word === 'today') return localDate(Date.now(), timeZone);
  return word === 'yesterday' ? localDate(daySpan(Date.now(), timeZone).start - 1, timeZone) : word;
}
