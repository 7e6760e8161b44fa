import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { json, refused, type } from './typing.ts';

const WEDNESDAY = '2027-03-24T12:00+01:00';

test('a time is echoed as it was understood, and an ambiguous one is refused', async () => {
  const box = await sandbox({ now: WEDNESDAY });
  await box.hire('writer');
  const times = {
    'Dec 28 2pm': 'Tue 2027-12-28 14:00 (Europe/Berlin)',
    '5 p.m.': 'Wed 2027-03-24 17:00 (Europe/Berlin)',
    'next Monday': 'Mon 2027-03-29 09:00 (Europe/Berlin)',
  };
  for (const [typed, echo] of Object.entries(times))
    expect((await type(box, `plan add writer Hi --at "${typed}"`)).replace(/\s+/g, ' ')).toContain(echo);
  for (const [typed, minutes] of Object.entries({ 'in an hour': 60, 'in 1h30m': 90 })) {
    const earliest = box.inMinutes(minutes);
    const { runAt } = (await json(box, `plan add writer Hi --at "${typed}"`)).tasks[0];
    const inOrder = [earliest, runAt, box.inMinutes(minutes)];
    expect(inOrder).toEqual(inOrder.toSorted());
  }
  expect(await refused(box, 'plan add writer Hi --at 3/4')).toContain('"3/4" is ambiguous: it can mean March 4 or');
  expect(await refused(box, 'plan add writer Hi --at "2027-02-30 9am"')).toContain('"2027-02-30 9am" is not on the');
});

test.each([
  ['--when "every morning at 7"', 'Thu 2027-03-25 07:00'],
  ['--when nightly', 'Wed 2027-03-24 22:00'],
  ['--when @daily', 'Thu 2027-03-25 00:00'],
  ['--cron "0 0/6 * * *"', 'Wed 2027-03-24 18:00'],
  ['--cron "0 9 1 Nov-Mar *"', 'Mon 2027-11-01 09:00'],
])('a routine with %s runs on %s', async (rule, next) => {
  const box = await sandbox({ now: WEDNESDAY });
  await box.hire('writer');
  expect(await type(box, `routines add writer Hi ${rule}`)).toContain(next);
});
