import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded, textFrom, unlessRefused } from '../../test/support/properties.ts';
import { Hours } from '../core/fields.ts';
import { isWithinHours } from '../core/schedule/hours.ts';
import { DAYS } from '../core/text/typed-text.ts';
import { conforms } from '../core/validate.ts';
import { spellHours } from './typed-hours.ts';

const MONDAY = Date.UTC(2027, 0, 4);
const halfHours = fc.nat(47).map((count) => count * 30);
const in24 = (minutes: number): string => new Date(minutes * 60_000).toISOString().slice(11, 16);
const in12 = (minutes: number): string =>
  new Date(minutes * 60_000).toLocaleTimeString('en-US', { timeZone: 'UTC', timeStyle: 'short' }).replace(':00', '');

test('typed hours are open on their days from their start until their end, past midnight too', () => {
  const typed = fc.record({
    days: fc.tuple(fc.nat(6), fc.nat(6)),
    clocks: fc.uniqueArray(halfHours, { minLength: 2, maxLength: 2 }),
    spell: fc.constantFrom(in24, in12),
    dash: fc.constantFrom('-', ' – ', ' to '),
  });
  const holds = fc.property(typed, fc.nat(6), halfHours, ({ days, clocks, spell, dash }, day, minute) => {
    const [[first, more], [from, to]] = [days, clocks];
    const text = `${DAYS[first]}${dash}${DAYS[(first + more) % 7]} ${spell(from)}${dash}${spell(to)}`;
    // "11:00-10:00" may mean the evening.
    fc.pre(spell === in12 || from < to || from >= 13 * 60 || to < 10 * 60);
    const opensOn = (weekday: number): boolean => (weekday - first + 14) % 7 <= more;
    const isOpen =
      from < to
        ? opensOn(day) && minute >= from && minute < to
        : (opensOn(day) && minute >= from) || (opensOn(day - 1) && minute < to);
    expect(isWithinHours(spellHours(text), 'UTC', MONDAY + (day * 1440 + minute) * 60_000)).toBe(isOpen);
  });
  fc.assert(holds, seeded(150));
});

test('with am or pm at one end only, a working day or an evening is read as meant, or refused', () => {
  const holds = fc.property(fc.integer({ min: 6, max: 23 }), fc.integer({ min: 1, max: 9 }), (start, length) => {
    const [from, to] = [start * 60, ((start + length) % 24) * 60];
    const bare = (minutes: number): string => in12(minutes).slice(0, -3);
    for (const text of [`${in12(from)}-${bare(to)}`, `${bare(from)}-${in12(to)}`])
      expect([undefined, `${in24(from)}-${in24(to)}`], text).toContain(unlessRefused(() => spellHours(text)));
  });
  fc.assert(holds, seeded(150));
});

test('any text is refused, or gives hours that can be stored and are open on each day that it names', () => {
  const days = textFrom('mon', 'wednesday', 'fri', 'weekends', '-', ',', ' ');
  const clocks = fc.oneof(fc.constant('9-17'), textFrom('9', '17', '24', ':30', '-', 'pm', ' ', 'noon'));
  const holds = fc.property(days, clocks, (first, second) => {
    const hours = unlessRefused(() => spellHours(`${first} ${second}`));
    if (hours === undefined) return;
    expect(conforms(Hours, hours), hours).toBe(true);
    for (const [day, name] of DAYS.entries())
      if (second === '9-17' && first.includes(name.slice(0, 3)))
        expect(isWithinHours(hours, 'UTC', MONDAY + (day * 24 + 12) * 3_600_000), name).toBe(true);
  });
  fc.assert(holds, { ...seeded(500), examples: [['mon-wednesday-fri', '9-17']] });
});
