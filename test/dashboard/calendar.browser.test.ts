import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { atBothWidths, expectSound, moveTo, withBrowser } from './browser.ts';
import { asPrompted, expectText, FRIDAY, figure, MONDAY, openOn, region, rowOf } from './figures.ts';

const open = withBrowser();

test("last week's work that runs on Monday shows and counts, and each card tells how its task stands", async () => {
  const box = await sandbox({ script: asPrompted, now: FRIDAY });
  await box.hire('writer');
  await box.hire('scout', { weeklyTokenLimit: 15_000 });
  await box.hire('editor');
  const asked = await box.plan('writer', { title: 'Letter', prompt: 'Ask me.' });
  const failed = await box.plan('writer', { title: 'Digest', prompt: 'Give up.' });
  await box.tick();

  box.moveClock(MONDAY);
  await box.aweek.tasks.answer({ id: asked, answer: 'Warm.' });
  await box.aweek.tasks.retry({ id: failed });
  await box.plan('writer', { title: 'Note', prompt: 'Say nothing.', runAt: '2026-12-28T09:55' });
  await box.plan('scout', { title: 'Survey', runAt: '2026-12-28T09:55' });
  await box.tick();
  await box.aweek.manage.pause({ agent: 'editor' });
  await box.plan('editor', { title: 'Proofread', runAt: '2026-12-28T07:00' });

  const { page, errors } = await openOn(open, box);
  const agent = (slug: string) => rowOf(region(page, 'Agents'), slug);
  await atBothWidths(page, 'monday-team', async () => {
    await expectText(agent('writer'), '3 of 3 done');
    await expectText(agent('editor'), /Proofread Held: agent paused/);
    await expectText(agent('scout'), /Survey Held: out of budget Until: Mon, Jan 4, 2027 00:00/);
    expect(
      await region(page, 'Agents')
        .getByText(/Today \d/)
        .count(),
    ).toBe(0);
  });
  const { figures } = await box.aweek.reviews.weekly();
  await expectText(figure(page, 'Done this week'), '3 of 5');
  expect(figures).toMatchObject({ completed: 3, planned: 5 });
  const { stdout } = await box.cli(['summary']);
  expect(stdout).toMatch(/editor +paused +0\/1 +0 +0 +held /);
  expect(stdout).toMatch(/writer +idle +3\/3 /);
  expect((await box.cli(['calendar', '--list'])).stdout).toMatch(/Mon 10:\d\d .*Letter \(from 2026-W52\)/);

  await box.plan('writer', { title: 'Report', prompt: 'Give up.', runAt: '2026-12-28T09:50' });
  await box.tick();
  await moveTo(page, '/calendar');
  await atBothWidths(page, 'monday-calendar', async (device) => {
    const card = (title: string) =>
      region(page, device === 'desktop' ? 'Hours' : 'Agenda').getByTitle(title, { exact: true });
    await expectText(card('Letter'), /Finished From week 52/);
    await expectText(card('Proofread'), /Held:? agent paused/i);
    await expectText(card('Survey'), /Held:? out of budget/i);
    await expectText(card('Note'), 'Unconfirmed');
    await expectText(card('Report'), 'Failed');
    // The last number of an oklch colour is its hue, and 25 is red.
    const hueOf = (title: string) =>
      card(title).evaluate((link) => getComputedStyle(link).backgroundColor.split(' ')[2]);
    expect(await hueOf('Report')).toBe('25)');
    expect(await hueOf('Letter')).not.toBe('25)');
  });
  expect(errors).toEqual([]);
});

test('the calendar shows time off, working hours, pipelines and a routine that aweek paused', async () => {
  const box = await sandbox({ script: asPrompted, now: MONDAY });
  for (const slug of ['scout', 'writer']) await box.hire(slug);
  const add = async (agent: string, title: string, more: object) =>
    (await box.aweek.routines.add({ agent, title, prompt: 'Do it.', confirmed: true, ...more })).routine.id;
  const sweep = await add('scout', 'Sweep', { when: 'every day at 14', prompt: 'Give up.' });
  for (let failures = 0; failures < 3; failures++) {
    box.moveClock(box.inMinutes(1));
    await box.aweek.routines.run({ id: sweep });
    await box.tick();
  }
  const research = await add('scout', 'Research', { when: 'every tuesday at 10' });
  const write = await add('writer', 'Write', { after: [research] });
  await add('scout', 'Check', { after: [write] });
  await box.aweek.config.edit({ key: 'workingHours', value: 'mon-fri 09:00-17:30', confirmed: true });
  await box.aweek.manage.away({ until: '2026-12-30T12:00' });

  const { page, errors } = await openOn(open, box);
  await expectText(rowOf(region(page, 'Agents'), 'writer'), 'Write Held: you are away Until: Wed, Dec 30 12:00');
  expect((await box.cli(['summary'])).stdout).toMatch(/scout .* held to Wed 12:00/);

  await moveTo(page, '/calendar?week=2026-W53&day=2026-12-29');
  await atBothWidths(page, 'time-off', async (device) => {
    const notes = region(page, 'About this week');
    await expectText(notes, /“Sweep” of scout is paused\. It failed 3 times running/);
    await expectText(notes, `aweek routines resume ${sweep}`);
    await expectText(notes, 'You are away until: Wed, Dec 30 12:00 aweek away --end');
    await expectText(notes, 'Working hours of scout, writer: mon-fri 09:00-17:30');
    await expectText(notes, 'Pipeline: Research (scout) → Write (writer) → Check (scout)');
    await expectText(page.getByTitle('Write', { exact: true }), 'Stage 2 of 3');
    if (device === 'phone')
      return expectText(page.getByRole('list', { name: 'Time off' }), /away all day.*until 09:00 and from 17:30/);
    const shade = (date: string, hour: number) =>
      page
        .locator(`[data-hour="${hour}"] [data-date="${date}"] [data-off]`)
        .evaluateAll((all) => all.map(({ style }) => style.top));
    const cells = [
      ['2026-12-30', 11],
      ['2026-12-30', 12],
      ['2026-12-31', 17],
      ['2027-01-02', 12],
    ] as const;
    expect(await Promise.all(cells.map(([date, hour]) => shade(date, hour)))).toEqual([['0%'], [], ['50%'], ['0%']]);
  });

  await moveTo(page, '/calendar');
  await atBothWidths(page, 'unfolded', async () => {
    await page.getByRole('button', { name: /2 more/ }).click();
    await expectText(page.locator('a:focus'), /Sweep/);
  });

  await moveTo(page, '/agents/writer/profile');
  await atBothWidths(page, 'profile', async () => {
    await expectText(region(page, 'Routines'), 'Research (scout) → Write (writer) → Check (scout)');
    await expectText(region(page, 'Settings'), /Sandbox Off.*Hours mon-fri 09:00-17:30 \(the team's\)/);
  });
  expect(errors).toEqual([]);
});

test('the week and the day are in the address, a bad week has a way back, and the bar fits a small phone', async () => {
  const box = await sandbox({ now: MONDAY });
  await box.hire('writer');
  const { page } = await openOn(open, box);
  const heading = (name: RegExp) => page.getByRole('heading', { name }).waitFor();

  for (const path of ['/calendar', '/agents/writer/reviews'])
    await atBothWidths(page, `bad-week-${path.split('/').at(-1)}`, async () => {
      await moveTo(page, `${path}?week=next`);
      await heading(/Jan 4\s–\s10, 2027/);
      await moveTo(page, `${path}?week=soon`);
      await page.getByRole('link', { name: 'Go to this week' }).click();
      await heading(/Dec 28, 2026/);
      await page.goBack();
      await heading(/There is no such week/);
    });

  await page.setViewportSize({ width: 360, height: 740 });
  await moveTo(page, '/calendar');
  await page.getByRole('button', { name: /^Thu 31/ }).click();
  await heading(/Thursday, December 31/);
  await page.reload();
  await heading(/Thursday, December 31/);
  await page.getByRole('link', { name: 'Today' }).click();
  await heading(/Monday, December 28/);
  await page.goBack();
  await heading(/Thursday, December 31/);
  expect(await page.getByText('Europe/Berlin').isVisible()).toBe(true);
  const { x, width } = await page.getByRole('link', { name: 'Next week' }).boundingBox();
  expect([width, x + width <= 360]).toEqual([32, true]);
  await expectSound(page, 'small-phone');
});
