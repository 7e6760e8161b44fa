import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded, textFrom, unlessRefused } from '../../../test/support/properties.ts';
import { readTime } from './typed-time.ts';

const NOW = Date.UTC(2027, 2, 10, 11, 20);
const ZONE = 'Asia/Kolkata';

test('a time as English-speaking countries print it is read back', () => {
  const formats = ['en-US', 'en-GB', 'en-AU', 'en-CA', 'en-IN'].flatMap((locale) =>
    (['medium', 'long', 'full'] as const).map(
      (dateStyle) => new Intl.DateTimeFormat(locale, { dateStyle, timeStyle: 'short', timeZone: ZONE }),
    ),
  );
  const holds = fc.property(fc.nat(formats.length - 1), fc.nat(1_000_000), (format, minutes) => {
    const at = NOW + minutes * 60_000;
    expect(readTime(formats[format].format(at), ZONE, NOW)).toBe(at);
  });
  fc.assert(holds, seeded(100));
});

test('a date in digits is read as meant in either order, or refused if it can mean two days', () => {
  const holds = fc.property(fc.nat(364), fc.constantFrom('/', '.', '-'), fc.boolean(), (days, mark, isDayFirst) => {
    const date = new Date(Date.UTC(2028, 0, 1 + days, 14));
    const [day, month] = [date.getUTCDate(), date.getUTCMonth() + 1];
    const text = `${[...(isDayFirst ? [day, month] : [month, day]), 2028].join(mark)} 2pm`;
    expect(unlessRefused(() => readTime(text, 'UTC', NOW))).toBe(
      day > 12 || day === month ? date.getTime() : undefined,
    );
  });
  fc.assert(holds, seeded(100));
});

test('a length of time is the sum of its parts', () => {
  const units = fc.constantFrom(['d', 'h', 'm'], [' days ', ' hours and ', ' minutes'], ['d ', 'hr ', ' min']);
  const holds = fc.property(fc.nat(400), fc.nat(99), fc.nat(99), units, (days, hours, minutes, [d, h, m]) => {
    const length = ((days * 24 + hours) * 60 + minutes) * 60_000;
    expect(readTime(`in ${days}${d}${hours}${h}${minutes}${m}`, ZONE, NOW)).toBe(NOW + length);
  });
  fc.assert(holds, seeded(100));
});

test('any words are refused, or give an instant', () => {
  const words = 'feb|31|0|12|29th|the|at|in|next|fri|night|tonight|noon|a|half|months|9999-|0000-|1-|1/|pm|2027'.split(
    '|',
  );
  const holds = fc.property(textFrom(...words, ...words.map((word) => `${word} `)), (text) => {
    expect(unlessRefused(() => readTime(text, ZONE, NOW)) ?? 0).toSatisfy(Number.isSafeInteger);
  });
  fc.assert(holds, seeded(300));
});
