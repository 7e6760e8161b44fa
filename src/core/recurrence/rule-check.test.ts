import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { AweekError } from '../errors.ts';
import { formatLocal } from '../time/time.ts';
import { instantsAfter } from './recurrence.ts';
import { checkRule } from './rule-check.ts';

const ZONE = 'America/New_York';
/** Friday 2026-12-25, 15:00 in New York. */
const NOW = Date.parse('2026-12-25T20:00:00Z');

function nextThree(given) {
  const rule = checkRule(given, ZONE, NOW);
  const runs = [];
  for (const at of instantsAfter(rule, rule.timeZone ?? ZONE, NOW))
    if (runs.push(formatLocal(at, ZONE).replace(/ 202\d-/, ' ')) === 3) break;
  return runs.join(', ');
}

test.each([
  ['every weekday at 9', 'Mon 12-28 09:00, Tue 12-29 09:00, Wed 12-30 09:00'],
  ['  Every  WEEKDAY at ９.', 'Mon 12-28 09:00, Tue 12-29 09:00, Wed 12-30 09:00'],
  ['first monday of the month', 'Mon 01-04 09:00, Mon 02-01 09:00, Mon 03-01 09:00'],
  ['on the last Friday of every month at 4:30pm', 'Fri 12-25 16:30, Fri 01-29 16:30, Fri 02-26 16:30'],
  ['every second tuesday of the month', 'Tue 01-12 09:00, Tue 02-09 09:00, Tue 03-09 09:00'],
  ['1st and 3rd wed of each month at noon', 'Wed 01-06 12:00, Wed 01-20 12:00, Wed 02-03 12:00'],
  ['last weekday of the month', 'Thu 12-31 09:00, Fri 01-29 09:00, Fri 02-26 09:00'],
  ['last day of the month', 'Thu 12-31 09:00, Sun 01-31 09:00, Sun 02-28 09:00'],
  ['on the 1st and 15th at 8am', 'Fri 01-01 08:00, Fri 01-15 08:00, Mon 02-01 08:00'],
  ['quarterly on the 1st', 'Fri 01-01 09:00, Thu 04-01 09:00, Thu 07-01 09:00'],
  ['every year on March 3', 'Wed 03-03 09:00, Fri 03-03 09:00, Sat 03-03 09:00'],
  ['fourth thursday of november', 'Thu 11-25 09:00, Thu 11-23 09:00, Thu 11-22 09:00'],
  ['daily at 9 and 17', 'Fri 12-25 17:00, Sat 12-26 09:00, Sat 12-26 17:00'],
  ['every day at midnight', 'Sat 12-26 00:00, Sun 12-27 00:00, Mon 12-28 00:00'],
  ['every day at 12 midnight', 'Sat 12-26 00:00, Sun 12-27 00:00, Mon 12-28 00:00'],
  ['daily 12:00 midnight', 'Sat 12-26 00:00, Sun 12-27 00:00, Mon 12-28 00:00'],
  ['daily at midnight 12:00', 'Sat 12-26 00:00, Sun 12-27 00:00, Mon 12-28 00:00'],
  ["daily at 12 o'clock midday", 'Sat 12-26 12:00, Sun 12-27 12:00, Mon 12-28 12:00'],
  ['daily at 12 midnight and 6pm', 'Fri 12-25 18:00, Sat 12-26 00:00, Sat 12-26 18:00'],
  ['daily at 9, 12 noon and 12 midnight', 'Sat 12-26 00:00, Sat 12-26 09:00, Sat 12-26 12:00'],
  ['daily at 12 and midnight', 'Sat 12-26 00:00, Sat 12-26 12:00, Sun 12-27 00:00'],
  ['every year on march 12 midnight', 'Fri 03-12 00:00, Sun 03-12 00:00, Mon 03-12 00:00'],
  ['every 6 hours from 12 noon to 12 midnight', 'Fri 12-25 18:00, Sat 12-26 12:00, Sat 12-26 18:00'],
  ['every 3 days', 'Sat 12-26 09:00, Tue 12-29 09:00, Fri 01-01 09:00'],
  ['Mondays, Wednesdays, and Fridays 7:15', 'Mon 12-28 07:15, Wed 12-30 07:15, Fri 01-01 07:15'],
  ['fri-mon at 6 pm', 'Fri 12-25 18:00, Sat 12-26 18:00, Sun 12-27 18:00'],
  ['weekends', 'Sat 12-26 09:00, Sun 12-27 09:00, Sat 01-02 09:00'],
  ['every other monday', 'Mon 12-28 09:00, Mon 01-11 09:00, Mon 01-25 09:00'],
  ['every two weeks on tuesday starting 2027-01-04', 'Tue 01-05 09:00, Tue 01-19 09:00, Tue 02-02 09:00'],
  ['every day, 2 times', 'Sat 12-26 09:00, Sun 12-27 09:00'],
  ['every monday until 2027-01-04', 'Mon 12-28 09:00, Mon 01-04 09:00'],
  ['every 30 minutes', 'Fri 12-25 15:30, Fri 12-25 16:00, Fri 12-25 16:30'],
  ['hourly', 'Fri 12-25 16:00, Fri 12-25 17:00, Fri 12-25 18:00'],
  ['every hour on weekdays from 9 to 17', 'Fri 12-25 16:00, Mon 12-28 09:00, Mon 12-28 10:00'],
  ['every 20 min on sunday between 9am and 5pm', 'Sun 12-27 09:00, Sun 12-27 09:20, Sun 12-27 09:40'],
  ['every morning at 7', 'Sat 12-26 07:00, Sun 12-27 07:00, Mon 12-28 07:00'],
  ['every evening at 7', 'Fri 12-25 19:00, Sat 12-26 19:00, Sun 12-27 19:00'],
  ['nightly', 'Fri 12-25 22:00, Sat 12-26 22:00, Sun 12-27 22:00'],
  ['nightly at 2', 'Sat 12-26 02:00, Sun 12-27 02:00, Mon 12-28 02:00'],
  ['every other night at 11', 'Fri 12-25 23:00, Sun 12-27 23:00, Tue 12-29 23:00'],
  ['mornings', 'Sat 12-26 09:00, Sun 12-27 09:00, Mon 12-28 09:00'],
  ['weekday afternoons at 4:30', 'Fri 12-25 16:30, Mon 12-28 16:30, Tue 12-29 16:30'],
  ['every morning and evening', 'Fri 12-25 18:00, Sat 12-26 09:00, Sat 12-26 18:00'],
  ['sundays at 8 in the evening', 'Sun 12-27 20:00, Sun 01-03 20:00, Sun 01-10 20:00'],
  ['daily at 5 p.m.', 'Fri 12-25 17:00, Sat 12-26 17:00, Sun 12-27 17:00'],
  ['every 1h30m', 'Fri 12-25 16:30, Fri 12-25 18:00, Fri 12-25 19:30'],
  ['every half hour', 'Fri 12-25 15:30, Fri 12-25 16:00, Fri 12-25 16:30'],
  ['@daily', 'Sat 12-26 00:00, Sun 12-27 00:00, Mon 12-28 00:00'],
  ['0 9 * * 1-5', 'Mon 12-28 09:00, Tue 12-29 09:00, Wed 12-30 09:00'],
])('"%s" runs %s', (when, runs) => expect(nextThree({ when })).toBe(runs));

test.each([
  [{ cron: '0 9 * * MON#1' }, 'Mon 01-04 09:00, Mon 02-01 09:00, Mon 03-01 09:00'],
  [{ cron: '@Daily', timeZone: 'europe/berlin' }, 'Fri 12-25 18:00, Sat 12-26 18:00, Sun 12-27 18:00'],
  [{ every: '1h 30m' }, 'Fri 12-25 16:30, Fri 12-25 18:00, Fri 12-25 19:30'],
  [
    { rrule: 'rrule:freq=weekly; interval=2; byday=mo,th; byhour=7;' },
    'Mon 12-28 07:00, Thu 12-31 07:00, Mon 01-11 07:00',
  ],
  [{ rrule: 'FREQ=DAILY;COUNT=2' }, 'Sat 12-26 09:00, Sun 12-27 09:00'],
  [{ rrule: 'FREQ=DAILY;UNTIL=20261227T135900Z' }, 'Sat 12-26 09:00'],
  [{ rrule: 'FREQ=DAILY;UNTIL=20261227T090000' }, 'Sat 12-26 09:00, Sun 12-27 09:00'],
  [{ rrule: 'DTSTART;TZID=Europe/Berlin:20261224T090000\r\nRRULE:FREQ=DAILY;COUNT=3\r\n' }, 'Sat 12-26 03:00'],
  [{ rrule: 'DTSTART:20270101T120000Z\nRRULE:FREQ=MONTHLY;COUNT=1', timeZone: ZONE }, 'Fri 01-01 07:00'],
  [{ rrule: 'FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=29;COUNT=1' }, 'Tue 02-29 09:00'],
])('%j runs %s', (given, runs) => expect(nextThree(given)).toBe(runs));

test.each([
  ['0 0/6 * * *', '0 */6 * * *'],
  ['5/15 9 2/10 * *', '5-59/15 9 2-31/10 * *'],
  ['0 9 * Nov-Mar *', '0 9 * 11,12,1,2,3 *'],
  ['0 22-4/2,12 * * fri-mon', '0 22,0,2,4,12 * * 5,6,0,1'],
  ['0 9 * * 5-0', '0 9 * * 5,6,0'],
  ['0 9 * * 7-2', '0 9 * * 0,1,2'],
  ['0 9 * January Monday-Friday', '0 9 * Jan Mon-Fri'],
  ...['0 9 * * fri-sun', '0 9 * * sun-tue', '0 9 * * 0-7', '0 9 * * FRIL', '*/5 9-17/2 L jan-mar 5L'].map((cron) => [
    cron,
    cron,
  ]),
])('the cron expression %s is stored as %s', (cron, stored) => {
  expect(checkRule({ cron }, ZONE, NOW).cron).toBe(stored);
});

test.each([
  [{ cron: '0 9 * Nov-13 *' }, 'month: 13 is not from 1 to 12'],
  [{ cron: '0 9 * Nov-Mrz *' }, 'month: Mrz is not a month'],
  [{ cron: '0 0/0 * * *' }, 'the step in 0/0 is 0'],
  [{ when: '@reboot' }, 'it is none of @hourly'],
  [{ when: 'every morning at 7pm' }, 'not in the morning'],
  [{ when: 'every monday night at 2' }, 'it is the next day'],
  [{ when: 'every morning at 7 and evening at 6' }, 'two parts of the day'],
  [{ when: 'every Other Blue moon' }, ': "Other Blue moon" is not understood'],
  [{ when: 'every hour, fortnight' }, ': "fortnight" is not understood'],
  [{ when: 'daily at nine Midday' }, ': "nine Midday" is not one time'],
  [{ cron: '61 * * * *' }, 'minute: 61'],
  [{ cron: '0 0 30 2 *' }, 'never fires'],
  [{ cron: '* * * * * *' }, 'at most once a minute'],
  [{ cron: '0 9 * *' }, '5 fields'],
  [{ cron: '2027-01-01T09:00:00' }, '5 fields'],
  [{ when: 'every day at 9 midnight' }, 'not one time of day'],
  [{ when: 'every day at 12:30 noon' }, 'not one time of day'],
  [{ when: 'every day at 12 pm midnight' }, 'not one time of day'],
  [{ every: '1s' }, 'at most once a minute'],
  [{ every: '0m' }, 'at most once a minute'],
  [{ every: '90s' }, 'whole number of minutes'],
  [{ every: '30' }, 'not a length of time'],
  [{ every: '1 month' }, 'not a length of time'],
  [{ rrule: 'FREQ=SECONDLY' }, 'at most once a minute'],
  [{ rrule: 'FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30' }, 'no such day'],
  [{ rrule: 'FREQ=DAILY;UNTIL=20200101' }, 'between now and its end'],
  [{ rrule: 'FREQ=DAILY;UNTIL=20270230' }, 'UNTIL is 20270230'],
  [{ rrule: 'FREQ=DAILY;BYHOUR=25' }, 'from 0 to 23'],
  [{ rrule: 'FREQ=MONTHLY;BYMONTHDAY=32' }, 'from -31 to 31'],
  [{ rrule: 'FREQ=DAILY;BYHOURS=9' }, 'Did you mean "BYHOUR"?'],
  [{ rrule: 'FREQ=DAILY;COUNT=2;UNTIL=20280101' }, 'both COUNT and UNTIL'],
  [{ rrule: 'BYDAY=MO' }, 'no FREQ'],
  [{ when: 'every second' }, 'at most once a minute'],
  [{ when: 'every february 30' }, 'never fires'],
  [{ when: 'every day at 25' }, '25 is not a time of day'],
  [{ when: 'every weekday except friday' }, '"except" is not understood'],
  [{ when: 'every second monday' }, 'can mean two things'],
  [{ when: 'monthly on monday' }, 'does not say which'],
  [{ when: 'daily at 9 and 17:30' }, 'share their minutes'],
  [{ when: 'at 9' }, 'how often'],
  [{ when: 'every day', cron: '0 9 * * *' }, 'together'],
  [{ when: 'every day', timeZone: 'Mars/Olympus' }, 'not a time zone'],
  [{}, 'has none'],
])('%j is refused: %s', (given, cause) => expect(() => checkRule(given, ZONE, NOW)).toThrow(cause));

describe('whatever is typed, the rule is refused with a cause or fires on whole minutes ahead', () => {
  const from = (words: string, glue: string) =>
    fc.array(fc.constantFrom(...words.split(' ')), { minLength: 1, maxLength: 6 }).map((each) => each.join(glue));
  const field = fc.constantFrom('*', '*', '0', '1', '7', '31', '*/5', '1-5', '5-1', 'L', 'x', '2,3', '1#5');
  test.each([
    ['when', from('every other day week month monday last 2nd at 9 31 5pm of the and june minutes constructor', ' ')],
    ['cron', fc.array(field, { minLength: 5, maxLength: 5 }).map((fields) => fields.join(' '))],
    [
      'rrule',
      from('FREQ=DAILY FREQ=MONTHLY FREQ=YEARLY BYDAY=MO BYDAY=-1FR BYSETPOS=2 COUNT=3 INTERVAL=5 BYWEEKNO=53 X', ';'),
    ],
    ['every', from('1 0 30 . m h d s w -', '')],
  ])('%s', (kind, likely) => {
    const text = fc.oneof({ arbitrary: likely, weight: 5 }, { arbitrary: fc.string({ unit: 'grapheme' }), weight: 1 });
    const property = fc.property(text, (typed) => {
      let rule: ReturnType<typeof checkRule>;
      try {
        rule = checkRule({ [kind]: typed }, ZONE, NOW);
      } catch (error) {
        expect(error).toBeInstanceOf(AweekError);
        expect(error.message).not.toMatch(/undefined|NaN|is not a function|Cannot read/);
        return;
      }
      const first = instantsAfter(rule, ZONE, NOW).next().value;
      expect(first).toBeGreaterThan(NOW);
      expect(first % 60_000).toBe(0);
    });
    fc.assert(property, { seed: 5, numRuns: 200 });
  });
});
