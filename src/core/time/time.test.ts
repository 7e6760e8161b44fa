import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dayOfRun, runId } from '../outcome/run.ts';
import { occurrenceId, parseOccurrenceId } from '../recurrence/routine.ts';
import { compact, fromCompact, toIso, toMs } from './instant.ts';
import {
  addWeeks,
  checkWeek,
  currentWeekKey,
  daySpan,
  formatDuration,
  formatLocal,
  localDayOffset,
  localParts,
  localWallClockToUtc,
  mondayOfWeek,
  parseLocalWallClock,
  weekAt,
} from './time.ts';

const zone = fc.constantFrom('America/New_York', 'Australia/Lord_Howe', 'America/Santiago', 'Asia/Kolkata', 'UTC');
const second = fc.integer({ min: 1_700_000_000, max: 2_000_000_000 }).map((seconds) => seconds * 1000);

test.each([
  ['an ordinary time', '2027-07-01T09:00', 'Europe/Berlin', '2027-07-01T07:00'],
  ['a time in the gap', '2027-03-14T02:30', 'America/New_York', '2027-03-14T07:00'],
  ['a time in a half-hour gap', '2027-10-03T02:15', 'Australia/Lord_Howe', '2027-10-02T15:30'],
  ['a midnight that is skipped', '2027-09-05T00:00', 'America/Santiago', '2027-09-05T04:00'],
  ['a time that occurs twice', '2027-11-07T01:30', 'America/New_York', '2027-11-07T05:30'],
  ['a space and stray spaces', ' 2027-07-01 09:00 ', 'Asia/Kolkata', '2027-07-01T03:30'],
  ['its own offset', '2027-07-01t09:00+02:00', 'America/New_York', '2027-07-01T07:00'],
])('reads %s', (_, text, timeZone, instant) => {
  expect(toIso(parseLocalWallClock(text, timeZone))).toBe(`${instant}:00.000Z`);
});

test.each(['2027-02-30T09:00', '2027-07-01T25:00', '2027-07-01', '01/07/2027 09:00', ''])('refuses "%s"', (text) => {
  expect(() => parseLocalWallClock(text, 'UTC')).toThrow(`"${text}" is not`);
});

test('weeks follow ISO 8601 and the zone', () => {
  const instant = '2027-01-03T23:30:00Z';
  expect([currentWeekKey('UTC', instant), currentWeekKey('Europe/Berlin', instant)]).toEqual(['2026-W53', '2027-W01']);
  expect([addWeeks('2026-W53', 1), checkWeek(' 2027-w5 ')]).toEqual(['2027-W01', '2027-W05']);
  expect(mondayOfWeek('2027-W01', 'Europe/Berlin')).toBe(toMs('2027-01-03T23:00:00Z'));
  expect(() => checkWeek('2027-W53')).toThrow('There is no week 2027-W53.');
});

test('every instant lies in one local day and week, and its wall clock leads back to it', () => {
  fc.assert(
    fc.property(second, zone, (at, timeZone) => {
      const { weekday, ...wallClock } = localParts(at, timeZone);
      const [week, day] = [weekAt(at, timeZone), daySpan(at, timeZone)];
      expect(week.start <= day.start && day.start <= at && at < day.end && day.end <= week.end).toBe(true);
      expect(currentWeekKey(timeZone, week.end)).toBe(addWeeks(week.key, 1));
      expect(localDayOffset(at, week.start, timeZone)).toBe(weekday - 1);
      expect(localParts(localWallClockToUtc(wallClock, timeZone), timeZone)).toEqual({ weekday, ...wallClock });
    }),
    { seed: 1 },
  );
});

test('a time or a week that was shown can be typed back', () => {
  fc.assert(
    fc.property(second, zone, (at, timeZone) => {
      const [shown, week] = [formatLocal(at, timeZone), currentWeekKey(timeZone, at)];
      expect(formatLocal(parseLocalWallClock(shown.slice('Mon '.length), timeZone), timeZone)).toBe(shown);
      expect(parseLocalWallClock(toIso(at), timeZone)).toBe(at);
      expect(checkWeek(week.replace(/-W0?/, 'w'))).toBe(week);
    }),
    { seed: 1 },
  );
});

test('an id gives back the time that it was made from', () => {
  fc.assert(
    fc.property(second, fc.stringMatching(/^[a-z][\w-]{0,20}$/), (at, routineId) => {
      expect(fromCompact(compact(at))).toBe(at);
      expect(dayOfRun(runId(at, '1a2b3c4d'))).toBe(toIso(at).slice(0, 10));
      expect(parseOccurrenceId(occurrenceId(routineId, at))).toEqual({ routineId, at: at - (at % 60_000) });
      expect([dayOfRun(routineId), parseOccurrenceId(routineId)]).toEqual([undefined, undefined]);
    }),
    { seed: 1 },
  );
});

test.each([
  [45_000, '45 s'],
  [90_000, '90 s'],
  [91_300, '2 min'],
  [120_000, '2 min'],
  [5_400_000, '90 min'],
  [5_401_000, '2 h'],
  [60 * 3_600_000, '60 h'],
  [72 * 3_600_000, '3 days'],
])('%i ms is told as %s', (ms, words) => {
  expect(formatDuration(ms)).toBe(words);
});
