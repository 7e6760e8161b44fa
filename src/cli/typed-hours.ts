import { invalidInput } from '../core/errors.ts';
import { Hours } from '../core/fields.ts';
import { weekdayOf } from '../core/text/typed-text.ts';
import { foldClockWords } from '../core/time/clock-words.ts';

const DAY_WORDS: Record<string, string> = { weekdays: 'mon-fri', weekends: 'sat-sun', daily: '' };
const STORED_FORM = new RegExp(Hours.pattern ?? '');
const CLOCK = String.raw`(\d\d?)(?:[:.](\d\d))? ?([ap]m)?`;
const HOURS = new RegExp(`^(?:([a-z,-]+) )?${CLOCK}-${CLOCK}$`);

function clockOf(hour = '', minute = '00', half?: string): string | undefined {
  const isValid =
    Number(minute) < 60 &&
    (half ? Number(hour) >= 1 && Number(hour) <= 12 : Number(hour) * 60 + Number(minute) <= 1440);
  const full = half ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour);
  return isValid ? `${String(full).padStart(2, '0')}:${minute}` : undefined;
}

const lacksHalf = (hour = '', half?: string): boolean => !half && /^([1-9]|1[0-2])$/.test(hour);
const minutesOf = (clock: string): number => Number(clock.slice(0, 2)) * 60 + Number(clock.slice(3));
const lengthOf = (from: string, to: string): number => (minutesOf(to) - minutesOf(from) + 1440) % 1440;

/** `10pm to 6am` as `22:00-06:00`, and `weekdays 9-17` as `mon-fri 09:00-17:00`. */
export function spellHours(text: string): string {
  const typed = foldClockWords(text.trim().toLowerCase().replace(/\s+/g, ' '))
    .replace(/ ?[-–—] ?| (to|until) /g, '-')
    .replace(/, ?/g, ',')
    .replace('noon', '12pm')
    .replace('midnight', '12am')
    .replace(/^(weekdays|weekends|daily) ?/, (_, word: string) => `${DAY_WORDS[word]} `.trimStart())
    .replace(/[a-z]+/g, (word) => (weekdayOf(word.replace(/s$/, '')) ? word.slice(0, 3) : word));
  if (typed === 'always') return typed;
  const [, days, fromHour, fromMinute, fromHalf, toHour, toMinute, toHalf] = HOURS.exec(typed) ?? [];
  const [from, to] = [fromHour && clockOf(fromHour, fromMinute, fromHalf), toHour && clockOf(toHour, toMinute, toHalf)];
  const spelt = `${days ? `${days} ` : ''}${from}-${to}`;
  if (!from || !to || from === to || !STORED_FORM.test(spelt))
    throw invalidInput(`"${text}" is not a range of hours.`, 'Write one such as "22:00-06:00" or "mon-fri 9am-5pm".');
  // "9-5" and "9am-5" are nearly always the day, though as they stand they would be twenty hours.
  const isAmbiguous =
    fromHalf || toHalf
      ? (lacksHalf(fromHour, fromHalf) || lacksHalf(toHour, toHalf)) && lengthOf(from, to) > 12 * 60
      : to < from && from < '13:00' && !/^0/.test(toHour ?? '');
  if (isAmbiguous)
    throw invalidInput(
      `"${text}" does not say which half of the day it means.`,
      'Write am and pm, as in "9am-5pm", or use 24 hours.',
    );
  return spelt;
}
