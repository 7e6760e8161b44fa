import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { DAY, HOUR, MINUTE, toIso, toMs } from '../time/instant.ts';
import { weekAt, weekSpan } from '../time/time.ts';
import { catchUp, QUIET_KEPT, type Routine, stillToCome, upcomingTasks } from './routine.ts';
import { checkRule } from './rule-check.ts';

/** The days of 2026 on which each zone changes its clocks. Kolkata never does. */
const CHANGES = {
  'America/New_York': ['03-08', '11-01'],
  'Europe/Berlin': ['03-29', '10-25'],
  'Australia/Sydney': ['04-05', '10-04'],
  'Australia/Lord_Howe': ['04-05', '10-04'],
  'America/Santiago': ['04-05', '09-06'],
  'Asia/Kolkata': ['03-29', '10-25'],
};
const ZONES = Object.keys(CHANGES);
const CASES = Object.entries(CHANGES).flatMap(([zone, days]) => days.map((day) => [zone, `2026-${day}`]));
const hostZone = fc.constantFrom('UTC', 'Asia/Seoul', 'America/Los_Angeles', 'Pacific/Chatham');
const gaps = (longest: number) => fc.array(fc.integer({ min: 7, max: longest }), { minLength: 1, maxLength: 6 });
afterEach(() => void vi.unstubAllEnvs());

// The oracle knows only Intl: a wall clock means the first quarter of an hour at which the clocks show it, or later.
const formats = new Map(
  ZONES.map((timeZone) => [
    timeZone,
    new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' }),
  ]),
);
const wall = (at: number, zone: string) => formats.get(zone).format(at);
function firstShowing(clock: string, zone: string) {
  let at = Date.parse(`${clock.replace(' ', 'T')}Z`) - 12 * HOUR;
  while (wall(at, zone) < clock) at += 15 * MINUTE;
  return at;
}

function routineOf(given, zone: string, now: number, more = {}): Routine {
  const work = { title: 'Look', prompt: 'Look.', priority: 'medium' } as const;
  const createdAt = toIso(now);
  return {
    id: 'routine-a',
    agent: 'a',
    ...work,
    ...checkRule(given, zone, now),
    createdAt,
    mark: { at: createdAt },
    ...more,
  };
}

/** Ticks at uneven gaps, storing the routine as JSON in between. */
function run(start: Routine, zoneAt: (now: number) => string, from: number, to: number, minutes: number[]) {
  let routine = start;
  const seen: { at: number; id: string; zone: string }[] = [];
  for (let now = from, step = 0; now < to; ) {
    now = Math.min(to, now + minutes[step++ % minutes.length] * MINUTE);
    const due = catchUp(routine, zoneAt(now), now);
    routine = JSON.parse(JSON.stringify(due.routine));
    seen.push(...due.tasks.map(({ id, runAt }) => ({ id, at: toMs(runAt), zone: zoneAt(now) })));
  }
  return seen;
}

const pad = (value: number) => String(value).padStart(2, '0');
const dailyRule = (kind: string, hours: number[], minute: number) =>
  kind === 'cron' ? { cron: `${minute} ${hours} * * *` } : { rrule: `FREQ=DAILY;BYHOUR=${hours};BYMINUTE=${minute}` };
const kinds = fc.constantFrom('cron', 'rrule');
const quarters = fc.constantFrom(0, 15, 30, 45);

describe.each(CASES)('in %s around %s', (zone, day) => {
  const from = Date.parse(day) - 2 * DAY;
  const to = from + 4 * DAY;

  test('each time of day falls due exactly once, and the calendar foretold it under the same id', () => {
    const hours = fc.uniqueArray(fc.constantFrom(0, 1, 2, 3, 13, 23), { minLength: 1, maxLength: 3 });
    const property = fc.property(hostZone, kinds, hours, quarters, gaps(2000), (host, kind, hours, minute, minutes) => {
      vi.stubEnv('TZ', host);
      const routine = routineOf(dailyRule(kind, hours, minute), zone, from);
      const dates = [-1, 0, 1, 2, 3, 4, 5].map((offset) => toIso(from + offset * DAY).slice(0, 10));
      const named = dates.flatMap((date) =>
        hours.map((hour) => firstShowing(`${date} ${pad(hour)}:${pad(minute)}`, zone)),
      );
      const expected = [...new Set(named)].filter((at) => at > from && at <= to).sort();
      const seen = run(routine, () => zone, from, to, minutes);
      expect(seen.map(({ at }) => toIso(at))).toEqual(expected.map(toIso));
      expect(upcomingTasks(routine, zone, { start: from, end: to + 1 }).map(({ id }) => id)).toEqual(
        seen.map(({ id }) => id),
      );
    });
    const awkward = ['cron', 'rrule'].flatMap((kind) =>
      [
        [0, 23],
        [1, 13],
        [2, 3],
      ].map((hours) => ['Asia/Seoul', kind, hours, hours[0] === 2 ? 15 : 30, [100]]),
    );
    fc.assert(property, { seed: 5, numRuns: 10, examples: awkward as never });
  });

  test('a rule of elapsed time neither stalls nor doubles', () => {
    const rules = fc.constantFrom({ cron: '*/30 * * * *' }, { every: '30m' });
    const [start, end] = [from + DAY, from + 2.5 * DAY];
    const property = fc.property(hostZone, rules, gaps(300), (host, given, minutes) => {
      vi.stubEnv('TZ', host);
      const seen = run(routineOf(given, zone, start), () => zone, start, end, minutes);
      expect(seen.map(({ at }) => (at - start) / (30 * MINUTE))).toEqual(Array.from({ length: 72 }, (_, n) => n + 1));
    });
    fc.assert(property, { seed: 5, numRuns: 3, examples: [['UTC', { cron: '*/30 * * * *' }, [25]]] });
  });
});

describe('when the project changes its zone', () => {
  const moves = fc.record({
    host: hostZone,
    before: fc.constantFrom(...CASES),
    after: fc.constantFrom(...ZONES),
    afterHours: fc.integer({ min: 50, max: 100 }),
    minutes: gaps(900),
  });
  function move(given, { host, before: [zone, day], after, afterHours, minutes }) {
    vi.stubEnv('TZ', host);
    const from = Date.parse(day) - 3 * DAY;
    const zoneAt = (now: number) => (now < from + afterHours * HOUR ? zone : after);
    return run(routineOf(given, zone, from), zoneAt, from, from + 7 * DAY, minutes);
  }

  test('a daily routine runs once on every date, eastward or westward', () => {
    const property = fc.property(
      moves,
      kinds,
      fc.integer({ min: 0, max: 23 }),
      quarters,
      (each, kind, hour, minute) => {
        const seen = move(dailyRule(kind, [hour], minute), each);
        const days = seen.map(({ at, zone }) => Date.parse(wall(at, zone).slice(0, 10)) / DAY);
        expect(days.length).toBeGreaterThanOrEqual(6);
        expect(days).toEqual(days.map((_, index) => days[0] + index));
        const { at, zone } = seen.at(-1);
        expect(at).toBe(firstShowing(`${wall(at, zone).slice(0, 10)} ${pad(hour)}:${pad(minute)}`, each.after));
      },
    );
    fc.assert(property, { seed: 5, numRuns: 80 });
  });

  test('a routine with its own zone, or an interval, takes no notice', () => {
    const rules = fc.constantFrom({ cron: '30 2 * * *', timeZone: 'America/New_York' }, { every: '7h' });
    const property = fc.property(moves, rules, (each, given) => {
      const ids = (after: string) => move(given, { ...each, after }).map(({ id }) => id);
      expect(ids(each.after)).toEqual(ids(each.before[0]));
    });
    fc.assert(property, { seed: 5, numRuns: 20 });
  });

  test('an occurrence that was skipped ahead of time stays skipped', () => {
    const now = toMs('2026-06-01T12:00:00Z');
    const detached = [{ at: '2026-06-03T07:00:00.000Z', timeZone: 'Europe/Berlin' }];
    const routine = routineOf({ cron: '0 9 * * 2-4' }, 'Europe/Berlin', now, { detached });
    const tasks = upcomingTasks(routine, 'America/New_York', weekSpan('2026-W23', 'America/New_York'));
    expect(tasks.map(({ runAt }) => runAt)).toEqual(['2026-06-02T13:00:00.000Z', '2026-06-04T13:00:00.000Z']);
  });
});

const ZONE = 'Europe/Berlin';
const MONDAY = toMs('2026-06-01T08:00:00Z');

test('a new routine never runs its past, even with a start long ago', () => {
  const routine = routineOf({ rrule: 'DTSTART:20200101T090000 RRULE:FREQ=DAILY' }, ZONE, MONDAY);
  expect(catchUp(routine, ZONE, MONDAY + HOUR)).toMatchObject({ tasks: [], nextAt: toMs('2026-06-02T07:00:00Z') });
  expect(upcomingTasks(routine, ZONE, weekSpan('2026-W22', ZONE))).toEqual([]);
});

test('after a year asleep only the latest occurrence is pending, and few are recorded', () => {
  const { tasks } = catchUp(routineOf({ cron: '*/20 * * * *' }, ZONE, MONDAY), ZONE, MONDAY + 365 * DAY);
  expect(tasks.map(({ cause, status }) => cause ?? status)).toEqual([
    ...Array(QUIET_KEPT).fill('superseded'),
    'pending',
  ]);
  expect(tasks.at(-1).runAt).toBe(toIso(MONDAY + 365 * DAY));
});

test('a clock that is set back repeats nothing, and nothing due changes nothing', () => {
  const { routine, tasks } = catchUp(routineOf({ every: '1h' }, ZONE, MONDAY), ZONE, MONDAY + 2 * HOUR);
  expect(tasks).toHaveLength(2);
  for (const now of [MONDAY - DAY, MONDAY + HOUR, MONDAY + 2 * HOUR]) {
    const again = catchUp(routine, ZONE, now);
    expect(again.tasks).toEqual([]);
    expect(again.routine).toBe(routine);
  }
});

test('a week two centuries away has its occurrences', () => {
  const routine = routineOf({ when: 'every weekday at 9' }, ZONE, MONDAY);
  expect(upcomingTasks(routine, ZONE, weekSpan('2226-W10', ZONE))).toHaveLength(5);
});

test("the kept count of the week's occurrences always agrees with the calendar", () => {
  const rules = fc.constantFrom({ every: '5h' }, { cron: '0 9,17 * * 1-5' }, { rrule: 'FREQ=DAILY;COUNT=4' });
  const property = fc.property(rules, fc.array(fc.integer({ min: 1, max: 150 }), { maxLength: 8 }), (given, hours) => {
    let [routine, now] = [routineOf(given, ZONE, MONDAY), MONDAY];
    for (const gap of hours) {
      now += gap * HOUR;
      const agrees = () =>
        expect(stillToCome(routine, ZONE, now).thisWeek).toBe(upcomingTasks(routine, ZONE, weekAt(now, ZONE)).length);
      agrees();
      ({ routine } = catchUp(routine, ZONE, now));
      agrees();
    }
  });
  fc.assert(property, { seed: 5, numRuns: 30 });
});
