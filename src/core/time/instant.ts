// An instant is epoch milliseconds while computing and an ISO string in UTC when stored.
// This is the only file in core that touches Date, and it never reads the clock.

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function toIso(instant: number): string {
  return new Date(instant).toISOString();
}

export function toMs(iso: string): number {
  return Date.parse(iso);
}

/** `20261228T090000` */
export function compact(instant: number): string {
  return toIso(instant).slice(0, 19).replace(/[-:]/g, '');
}

/** The reverse of `compact`. A date alone takes `time`. NaN when it is not on the calendar. */
export function fromCompact(text: string, time = '000000'): number {
  const whole = text.replace(/Z$/, '').replace(/^\d{8}$/, `$&T${time}`);
  const instant = toMs(whole.replace(/^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)$/, '$1-$2-$3T$4:$5:$6Z'));
  return instant && compact(instant) === whole ? instant : Number.NaN;
}

/** For a library that takes nothing else. */
export function toDate(instant: number): Date {
  return new Date(instant);
}

/** Earliest first. Stored instants sort as text, which is far quicker than parsing them. */
export function byInstant(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Whatever callers of the library are likely to hold. */
export type Moment = number | string | Date;

export function momentToMs(moment: Moment): number {
  return new Date(moment).getTime();
}

/** Whether it is a day of the calendar, written as `2026-12-25`. */
export function isDate(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text) === true;
}
