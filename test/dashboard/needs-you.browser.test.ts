// What waits for the owner, on Team, on a task's sheet and on a run's page.
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { Project } from '../../src/store/project.ts';
import { updateRun } from '../../src/store/records/runs.ts';
import { mailer, send } from '../approvals/rig.ts';
import { serve } from '../serve/served.ts';
import { sandbox } from '../support/sandbox.ts';
import { aweekTool, bash, report, reportsDone, steps } from '../support/scripted-model.ts';
import { atBothWidths, moveTo, withBrowser } from './browser.ts';
import { CLIPBOARD, commandsIn, copy, paste } from './pasted.ts';

const open = withBrowser();
const SOON = { timeout: 60_000 };
const rowsOf = (page: Page) => page.getByRole('region', { name: 'Needs you' }).locator('li.row');

test("a routine's failures have dates, its pause outlasts their retries, and the team limit says who waits", async () => {
  const box = await sandbox({ now: '2026-06-01T12:00+02:00', script: steps(report('failed', 'No feed.'), 'Done.') });
  for (const slug of ['analyst', 'scout', 'writer']) await box.hire(slug);
  const { routine } = await box.aweek.routines.add({
    agent: 'scout',
    title: 'Scan',
    prompt: 'Scan.',
    cron: '0 3 * * *',
  });
  for (const day of [2, 3, 4]) {
    box.moveClock(`2026-06-0${day}T03:01+02:00`);
    await box.tick();
  }
  const { page, errors } = await open(`${(await serve(box)).origin}/agents`, CLIPBOARD);
  const rows = rowsOf(page);
  const inbox = async () => (await box.cli(['inbox'])).stdout;
  await page.getByRole('region', { name: 'Needs you' }).getByText('Show 1 more').click();
  await atBothWidths(page, 'routine-paused', async () => {
    const dates = await rows.locator('time').allTextContents();
    expect(dates.map((date) => /Jun (\d).* 03:00/.exec(date)?.[1])).toEqual(['2', '3', '4']);
    expect(await rows.first().innerText()).toMatch(/scout has a paused routine.*It failed 3 times running/s);
  });
  expect(new Set((await inbox()).match(/scout failed: Scan .*03:00/g)).size).toBe(3);

  box.model.script = reportsDone;
  await paste(box, (await commandsIn(rows)).filter((command) => command.startsWith('aweek retry')).join(' && '));
  await box.tick();
  const resume = `aweek routines resume ${routine.id}`;
  await expect.poll(() => commandsIn(rows), SOON).toEqual([resume]);
  const leave = `To leave it paused and clear this: aweek routines pause ${routine.id}`;
  expect(await inbox()).toMatch(new RegExp(`^scout has a paused routine: Scan\n.*→ ${resume}\n  ${leave}\n$`, 's'));
  await paste(box, await copy(rows, resume));
  await expect.poll(() => rows.count(), SOON).toBe(0);

  await box.aweek.config.edit({ key: 'teamTokenLimit', value: 50, confirmed: true });
  await atBothWidths(page, 'team-limit', async () => {
    await rows.getByRole('link', { name: 'The team limit is reached' }).waitFor();
    expect(await rows.innerText()).toMatch(/The team has stopped.*The work of scout is held\./s);
  });
  expect(await inbox()).toMatch(/^The team has stopped: The team limit is reached\n.*of\s+scout\s+is\s+held/s);
  expect(errors).toEqual([]);
});

test('a sheet shows the whole chain and that it waits for you, and a long question keeps its form', async () => {
  const question = `Which **currency** do you want?\n\n${'The figures come in euros and in dollars. '.repeat(12)}\n\n- Euros\n- Dollars`;
  const handOn = (to: string) => aweekTool('delegate', { to, title: `Help from ${to}`, prompt: 'Help.', wait: true });
  const calls = {
    writer: handOn('researcher'),
    researcher: handOn('analyst'),
    analyst: aweekTool('ask_owner', { question }),
  };
  const box = await sandbox({
    script: (request) => steps(calls[/You are (\w+)\./.exec(request.system)[1]], 'Done.')(request),
  });
  for (const slug of Object.keys(calls)) await box.hire(slug);
  const id = await box.plan('writer', { title: 'Write the report' });
  await box.tick();
  const [{ taskId: asking }] = (await box.aweek.inbox.list()).items;

  const { page, errors } = await open(`${(await serve(box)).origin}/agents`);
  const sheet = page.getByRole('dialog');
  await rowsOf(page).locator('strong', { hasText: 'currency' }).waitFor();
  await rowsOf(page).getByRole('button', { name: 'Show all' }).click();
  await atBothWidths(page, 'question', async () => {
    const quotation = rowsOf(page).locator('blockquote');
    expect([await quotation.locator('p').count(), await quotation.locator('li').allTextContents()]).toEqual([
      2,
      ['Euros', 'Dollars'],
    ]);
    expect(await quotation.innerText()).not.toContain('**');
  });

  await moveTo(page, `/agents?task=${id}&of=writer`);
  await atBothWidths(page, 'chain', async () => {
    await sheet.getByText('That waits for you, at “Help from analyst” of analyst.').waitFor();
    await sheet.locator('strong', { hasText: 'currency' }).waitFor();
    expect(await commandsIn(sheet)).toEqual([`aweek answer ${asking}`]);
    const chain = sheet.getByRole('region', { name: 'Delegation' });
    await chain.scrollIntoViewIfNeeded();
    expect(await chain.getByRole('listitem').allTextContents()).toEqual([
      'writerWrite the report',
      'researcherHelp from researcher',
      'analystHelp from analystNeeds you',
    ]);
  });
  await sheet.getByRole('link', { name: 'Help from analyst' }).click();
  await sheet.getByText('It asks:').first().waitFor();
  expect(await sheet.getByRole('region', { name: 'Result' }).count()).toBe(0);
  expect(errors).toEqual([]);
});

test("a failed run's reason and command come first, in the check's own lines, and the newest attempt is in view", async () => {
  const box = await sandbox({ script: () => `${'A paragraph.\n\n'.repeat(80)}Done.` });
  await box.hire('writer');
  const command = String.raw`printf '\033[31mFAIL\033[0m sums\n  wanted 5\n  got 4\n'; exit 1`;
  const id = await box.plan('writer', { title: 'Fix the sums', verify: { command } });
  await box.tick();
  await box.aweek.tasks.retry({ id });
  await box.tick();
  const { runs } = await box.task(id);
  expect(runs).toHaveLength(6);

  const { page, errors } = await open(`${(await serve(box)).origin}/agents`, CLIPBOARD);
  const LINES = /\nFAIL sums\n {2}wanted 5\n {2}got 4/;
  await atBothWidths(page, 'failed', async () => expect(await rowsOf(page).innerText()).toMatch(LINES));
  await rowsOf(page).getByRole('link', { name: 'Fix the sums' }).click();
  const sheet = page.getByRole('dialog');
  const newest = sheet.getByRole('region', { name: 'Attempts' }).getByRole('link').first();
  await atBothWidths(page, 'attempts', async () => {
    expect(await newest.getAttribute('href')).toContain(runs[5]);
    expect(await sheet.locator('blockquote').first().innerText()).toMatch(LINES);
    expect(await sheet.innerText()).not.toMatch(/A paragraph|\nResult\n/);
  });

  await newest.click();
  const outcome = page.getByRole('region', { name: 'Outcome' });
  await atBothWidths(page, 'run-failed', async () => {
    await outcome.getByText(`aweek retry ${id}`).waitFor();
    const { y, height } = await outcome.boundingBox();
    expect([y > 0, y + height < 500]).toEqual([true, true]);
    expect(await outcome.innerText()).toMatch(LINES);
  });
  box.model.script = reportsDone;
  await paste(box, await copy(outcome, 'aweek retry'));
  await expect.poll(() => commandsIn(outcome), SOON).toEqual([]);

  // A damaged record of its runs costs the sheet only those.
  const day = runs[5].replace(/^run-(\d{4})(\d\d)(\d\d).*/, '$1-$2-$3');
  await moveTo(page, `/settings?task=${id}&of=writer`);
  box.write(`.aweek/agents/writer/runs/${day}.json`, '{');
  await sheet.getByRole('region', { name: 'Unreadable files' }).getByText(`${day}.json`).waitFor();
  await sheet.getByText('Write the note.').waitFor();
  expect(errors.filter((error) => !error.includes('409'))).toEqual([]);
});

test('a parked call shows exactly, a blocked host is named, and a grant is offered only until it is given', async () => {
  const box = await sandbox();
  const { turn, sent } = await mailer(box);
  const parked = await box.plan('mailer', { title: 'Send the letter' });
  await turn(send("'all  **of** you'"));
  const refused = await box.plan('mailer', { title: 'Build' });
  await turn(bash('make site'), report('blocked', 'I may not build.'));
  // As the sandbox records it, which not every machine can run.
  const run = { id: (await box.task(refused)).runs[0], agent: 'mailer' };
  const host = { action: 'network', tool: 'verify', target: 'packages.example' } as const;
  new Project(box.dir).transact((tx) => updateRun(tx, run, ({ denials }) => ({ denials: [...denials, host] })));

  const { page, errors } = await open(`${(await serve(box)).origin}/agents`, CLIPBOARD);
  const main = page.getByRole('main');
  const choices = [`aweek allow ${parked}`, `aweek allow ${parked} --always`, `aweek deny ${parked}`];
  const letter = rowsOf(page).filter({ hasText: 'Send the letter' });
  const build = rowsOf(page).filter({ hasText: 'was refused' });
  const views = {
    team: ['/agents', letter, build],
    task: [(id: string) => `/settings?task=${id}`, page.getByRole('dialog'), page.getByRole('dialog')],
    result: [(id: string) => `/results/${id}`, main, main],
  } as const;
  for (const [view, [address, ofParked, ofRefused]] of Object.entries(views)) {
    const goTo = (id: string) => moveTo(page, typeof address === 'string' ? address : address(id));
    await goTo(parked);
    await atBothWidths(page, `parked-${view}`, async () => {
      const call = ofParked.getByRole('region', { name: 'The exact call' }).locator('pre');
      expect(await call.innerText()).toContain("command: sh send.sh 'all  **of** you'");
      expect(await commandsIn(ofParked)).toEqual(choices);
    });
    await goTo(refused);
    await ofRefused.getByRole('list', { name: 'Blocked hosts' }).getByText('packages.example').waitFor();
  }

  const grants = async (part = main) => (await commandsIn(part)).filter((command) => command.startsWith('aweek agent'));
  const [command, reach] = ["aweek agent mailer --allow 'make site'", 'aweek agent mailer --host packages.example'];
  expect(await grants()).toEqual([command, `${reach} && aweek retry ${refused}`]);
  await paste(box, `${await copy(main, command)} --yes`);
  await expect.poll(grants, SOON).toEqual([`${reach} && aweek retry ${refused}`]);
  await paste(box, `${reach} --yes`);
  await moveTo(page, '/agents');
  await expect.poll(() => commandsIn(build), SOON).toEqual([`aweek retry ${refused}`]);
  await atBothWidths(page, 'granted', async () => {
    expect(await build.textContent()).toContain('It may now run make site. It may now reach packages.example.');
    expect(await build.getByRole('list', { name: 'Blocked hosts' }).count()).toBe(0);
  });
  expect((await box.cli(['inbox'])).stdout).not.toContain('aweek agent mailer --allow');

  await moveTo(page, '/results');
  await paste(
    box,
    `${await copy(page.getByRole('region', { name: 'Waiting for your decision' }), 'aweek allow')} --yes`,
  );
  await turn(send("'all  **of** you'"), report('done', 'Sent.'));
  expect(sent()).toEqual(['all  **of** you']);
  expect(errors).toEqual([]);
});
