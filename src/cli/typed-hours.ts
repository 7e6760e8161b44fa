import { invalidInput } from '../core/errors.ts';
import { foldClockWords } from '../core/time/clock-words.ts';

const DAY_WORDS: Record<string, string> = { weekdays: 'mon-fri', weekends: 'sat-sun', daily: '' };
const DAY = /\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*/g;
const CLOCK = String.raw`(\d\d?)(?:[:.](\d\d))? ?([ap]m)?`;
const HOURS = new RegExp(`^(?:([a-z,-]+) )?${CLOCK}-${CLOCK}$`);

function clockOf(hour = '', minute = '00', half?: string): string | undefined {
  const isValid =
    Number(minute) < 60 &&
    (half ? Number(hour) >= 1 && Number(hour) <= 12 : Number(hour) * 60 + Number(minute) <= 1440);
  const full = half ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour);
  return isValid ? `${String(full).padStart(2, '0')}:${minute}` : undefined;
}

/** `10pm to 6am` as `22:00-06:00`, and `weekdays 9-17` as `mon-fri 09:00-17:00`. */
export function spellHours(text: string): string {
  const typed = foldClockWords(text.trim().toLowerCase().replace(/\s+/g, ' '))
    .replace(/ ?[-–—] ?| (to|until) /g, '-')
    .replace(/, ?/g, ',')
    .replace('noon', '12pm')
    .replace('midnight', '12am')
    .replace(/^(weekdays|weekends|daily) ?/, (_, word: string) => `${DAY_WORDS[word]} `.trimStart())
    .replace(DAY, '$1');
  if (typed === 'always') return typed;
  const [, days, fromHour, fromMinute, fromHalf, toHour, toMinute, toHalf] = HOURS.exec(typed) ?? [];
  const [from, to] = [fromHour && clockOf(fromHour, fromMinute, fromHalf), toHour && clockOf(toHour, toMinute, toHalf)];
  if (!from || !to || from === '24:00' || from === to || days?.replace(DAY, '').replace(/[,-]/g, ''))
    throw invalidInput(`"${text}" is not a range of hours.`, 'Write one such as "22:00-06:00" or "mon-fri 9am-5pm".');
  // "9-5" is nearly always the day, though as it stands it would be twenty hours.
  const isAmbiguous = !fromHalf && to < from && from < '13:00' && !/^0/.test(toHour ?? '') && !toHalf;
  if (isAmbiguous || (!fromHalf && toHalf === 'pm' && Number(fromHour) < Number(toHour) % 12))
    throw invalidInput(
      `"${text}" does not say which half of the day it means.`,
      'Write am and pm, as in "9am-5pm", or use 24 hours.',
    );
  return `${days ? `${days} ` : ''}${from}-${to}`;
}
