// Cron as other schedulers write it, put into the form that croner reads.
import { monthOf, weekdayOf } from '../text/typed-text.ts';

interface Field {
  name: string;
  low: number;
  high: number;
  /** The number of a name, or 0. */
  numberOf?(name: string): number;
}

const FIELDS: Field[] = [
  { name: 'minute', low: 0, high: 59 },
  { name: 'hour', low: 0, high: 23 },
  { name: 'day', low: 1, high: 31 },
  { name: 'month', low: 1, high: 12, numberOf: monthOf },
  { name: 'weekday', low: 0, high: 7, numberOf: weekdayOf },
];
const TERM = /^(\d+|[a-z]{3,})(?:-(\d+|[a-z]{3,}))?(?:\/(\d+))?$/i;

function numberIn({ name, low, high, numberOf }: Field, text: string): number {
  const isDigits = /^\d/.test(text);
  const number = isDigits ? Number(text) : numberOf?.(text.toLowerCase()) || Number.NaN;
  if (number >= low && number <= high) return number;
  throw new Error(`${name}: ${text} is not ${isDigits || !numberOf ? `from ${low} to ${high}` : `a ${name}`}`);
}

/** A term that croner reads already stays as it is, and so does one with `*`, `L`, `W` or `#`. */
function rewrite(term: string, field: Field): string {
  const [, from, to, step] = TERM.exec(term) ?? [];
  if (!from || /^(.*-)?(sun|mon|tue|wed|thu|fri|sat)l$/i.test(term)) return term;
  const { low } = field;
  // Sunday is both 0 and 7, and a range that begins with it begins with 0.
  const isWeekday = field.name === 'weekday';
  const high = isWeekday ? 6 : field.high;
  const first = isWeekday ? numberIn(field, from) % 7 : numberIn(field, from);
  const last = to === undefined ? undefined : numberIn(field, to);
  if (step !== undefined && Number(step) === 0) throw new Error(`${field.name}: the step in ${term} is 0`);
  if (last === undefined && step) return `${first === 0 ? '*' : `${first}-${high}`}/${step}`;
  if (last === undefined || (first <= last && !(from === '7' && isWeekday && last < 7)))
    return term.replace(/[a-z]{4,}/gi, (name) => name.slice(0, 3));
  const size = high - low + 1;
  const all = Array.from({ length: ((last - first + size) % size) + 1 }, (_, at) => low + ((first - low + at) % size));
  return all.filter((_, at) => at % Number(step ?? 1) === 0).join(',');
}

/** Spells out `0/6`, names in full, and ranges that wrap around, such as `Nov-Mar`. Throws an Error with the cause. */
export function standardCron(fields: readonly string[]): string {
  return FIELDS.map((field, at) =>
    (fields[at] ?? '')
      .split(',')
      .map((term) => rewrite(term, field))
      .join(','),
  ).join(' ');
}
