import { appendFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { type Run, runId } from '../../src/core/outcome/run.ts';
import { HOUR, toIso } from '../../src/core/time/instant.ts';
import { Project } from '../../src/store/project.ts';
import { saveRun } from '../../src/store/records/runs.ts';
import { serve } from '../serve/served.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
import { atBothWidths, moveTo, PATIENTLY, withBrowser } from './browser.ts';

const open = withBrowser();
/** Midnight in Berlin, at the start of 2 March. */
const FIRST = Date.parse('2026-03-01T23:00:00Z');

/** "Job 0" is the oldest, and one follows each hour. The agents take turns, and every fifth run failed. */
async function withRuns(count: number): Promise<Sandbox> {
  const box = await sandbox();
  for (const slug of ['writer', 'scout']) await box.hire(slug);
  const runAt = (index: number): Run => ({
    id: runId(FIRST + index * HOUR, 'abcd1234'),
    agent: index % 2 ? 'scout' : 'writer',
    taskId: `task-${index}`,
    title: `Job ${index}`,
    source: 'plan',
    runner: 'claude',
    access: 'edit',
    startedAt: toIso(FIRST + index * HOUR),
    endedAt: toIso(FIRST + index * HOUR + 1000),
    outcome: index % 5 ? 'completed' : 'failed',
    spend: [],
  });
  new Project(box.dir).transact((tx) => {
    for (let index = 0; index < count; index++) saveRun(tx, runAt(index));
  });
  return box;
}

const downFrom = (from: number, to: number) => Array.from({ length: from - to + 1 }, (_, index) => from - index);
const jobs = async (page: Page) =>
  (await page.locator('main li a').allTextContents()).map((title) => Number(title.slice('Job '.length)));
const expectJobs = (page: Page, numbers: number[]) => expect.poll(() => jobs(page), PATIENTLY).toEqual(numbers);
const scrolled = (page: Page) => page.getByRole('region', { name: 'Content' }).evaluate((area) => area.scrollTop);

test('Activity filters by outcome, agent and day, keeps its place, and reaches every run', async () => {
  const box = await withRuns(320);
  const { page, errors } = await open(`${(await serve(box)).origin}/settings`);
  const older = page.getByRole('button', { name: 'Show older' });

  await atBothWidths(page, 'activity-filtered', async () => {
    await moveTo(page, '/activity?outcome=nonsense&day=2026-02-30');
    await expectJobs(page, downFrom(319, 270));
    await page.getByLabel('Outcome').selectOption('Failed');
    await expectJobs(
      page,
      downFrom(63, 14).map((fifth) => fifth * 5),
    );
    await page.getByLabel('Day', { exact: true }).fill('2026-03-02');
    await expectJobs(page, [20, 15, 10, 5, 0]);
    await page.getByLabel('Agent', { exact: true }).selectOption('scout');
    await expectJobs(page, [15, 5]);
    expect(new URL(page.url()).search).toBe('?outcome=failed&agent=scout&day=2026-03-02');
    await page.reload();
    await expectJobs(page, [15, 5]);
    await page.getByLabel('Outcome').selectOption('Skipped');
    await page.getByText('No run matches').waitFor();
    await page.getByText('Clear filters').click();
    await expectJobs(page, downFrom(319, 270));
    expect(await page.getByLabel('Day', { exact: true }).inputValue()).toBe('');
    await page.evaluate('history.go(-2)');
    await expectJobs(page, [15, 5]);
  });

  await atBothWidths(page, 'activity-last-page', async () => {
    await moveTo(page, '/activity');
    await older.press('Enter');
    await expectJobs(page, downFrom(319, 220));
    expect(await page.evaluate('document.activeElement.textContent')).toBe('Job 269');
    const job = page.getByRole('link', { name: 'Job 230' });
    await job.focus();
    const place = await scrolled(page);
    expect(place).toBeGreaterThan(3000);
    await job.press('Enter');
    await page.getByRole('heading', { name: 'Job 230' }).waitFor();
    await page.goBack();
    await expect.poll(() => scrolled(page), PATIENTLY).toBe(place);
    await page.reload();
    await expect.poll(() => scrolled(page), PATIENTLY).toBe(place);

    await moveTo(page, '/activity?shown=300');
    await expectJobs(page, downFrom(319, 20));
    await page.getByText('Show older').click();
    await expectJobs(page, downFrom(19, 0));
    expect([await older.count(), await scrolled(page)]).toEqual([0, 0]);
  });

  await moveTo(page, '/agents/scout/activity?outcome=failed&day=2026-03-03');
  await expectJobs(page, [45, 35, 25]);
  expect(errors).toEqual([]);
  await expect(box.aweek.runs.list({ day: '2026-02-30' })).rejects.toThrow('is not a date');
});

test('Activity names a damaged runs, agent or week file, and shows every run that it can read', async () => {
  const box = await withRuns(6);
  const { week } = await box.task(await box.plan('writer', { runAt: undefined }));
  const damaged = [
    'agents/writer/runs/2026-03-01.json',
    'agents/scout.json',
    `agents/writer/weekly-plans/${week}.json`,
  ];
  for (const path of damaged) box.write(`.aweek/${path}`, '{"cut');
  const { page } = await open(`${(await serve(box)).origin}/settings`);
  const named = (path: string) => page.getByRole('region', { name: 'Unreadable files' }).getByText(path).waitFor();

  await atBothWidths(page, 'activity-damaged', async () => {
    await moveTo(page, '/activity?agent=writer');
    await expectJobs(page, [4, 2]);
    await named(damaged[0]);
    await moveTo(page, '/activity?agent=scout');
    await expectJobs(page, [5, 3, 1]);
    await moveTo(page, '/activity');
    await expectJobs(page, [5, 4, 3, 2, 1]);
    for (const path of damaged) await named(path);
  });
});

test('a damaged transcript is named, and the steps around the damage show', async () => {
  const box = await withRuns(1);
  const [run] = (await box.aweek.runs.list()).runs;
  const path = `.aweek/agents/writer/transcripts/${run.id}.jsonl`;
  const line = (text: unknown) => `${JSON.stringify({ at: run.startedAt, type: 'note', text })}\n`;
  const issues = async () => (await box.aweek.runs.transcript({ id: run.id })).issues.map(({ file }) => file);
  box.write(path, line('Before'));
  expect(await issues()).toEqual([]);
  for (const damage of ['{"at":"cut', 'null\n', line({ not: 'text' })]) {
    box.write(path, line('Before') + damage);
    expect(await issues(), damage).toEqual([box.path(path)]);
  }
  appendFileSync(box.path(path), `\0\0\0\n${line('After')}`);
  expect((await box.cli(['logs', run.id])).stderr.match(/some of its lines are damaged/g)).toHaveLength(1);

  const { page, errors } = await open(`${(await serve(box)).origin}/agents/writer/runs/${run.id}`);
  // The lines that are added later are sound, and must not make the page forget.
  await atBothWidths(page, 'transcript-damaged', async (device) => {
    for (const step of ['Before', 'After']) await page.getByText(step, { exact: true }).waitFor();
    appendFileSync(box.path(path), line(`Later, on a ${device}`));
    await page.getByText(`Later, on a ${device}`).waitFor();
    await page.getByText(`${path}: some of its lines are damaged`).waitFor();
  });
  expect(errors).toEqual([]);
});
