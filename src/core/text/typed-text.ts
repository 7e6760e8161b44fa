// Words and clocks as people type them.
import { clip, oneLine } from './text.ts';

export const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];
export const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
export const NUMBERS = 'one two three four five six seven eight nine ten eleven twelve'.split(' ');

const placeIn = (names: readonly string[], start: string): number =>
  start.length < 3 ? 0 : names.findIndex((name) => name.startsWith(start)) + 1;

/** From 1 for Monday, by three letters or more. Anything else is 0. */
export const weekdayOf = (name: string): number => placeIn(DAYS, name);
/** From 1 for January, by three letters or more. Anything else is 0. */
export const monthOf = (name: string): number => placeIn(MONTHS, name);

/** Full-width digits, letter case and stray spaces make no difference. Nothing that is read here is long. */
export const tidy = (text: string): string => oneLine(clip(text, 200).normalize('NFKC').toLowerCase());

export interface Clock {
  hour: number;
  minute: number;
}

/** `9`, `9:30`, `9.30pm`, `noon` */
export function readClock(text: string): Clock | undefined {
  const digits = text.replace('noon', '12').replace('midnight', '0');
  const [, hours, minutes = 0, half] = /^(\d+)(?:[:.](\d+))? ?([ap])?/.exec(digits) ?? [];
  const [hour, minute] = [Number(hours), Number(minutes)];
  if (minute > 59 || (half ? hour < 1 || hour > 12 : !(hour <= 23))) return undefined;
  return { hour: half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour, minute };
}
