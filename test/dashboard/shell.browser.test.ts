import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { Settings } from '../../src/core/config.ts';
import { serve } from '../serve/served.ts';
import { deliverablesIn, sandbox } from '../support/sandbox.ts';
import { report, steps, writeFile } from '../support/scripted-model.ts';
import { atBothWidths, moveTo, PATIENTLY, withBrowser } from './browser.ts';

const open = withBrowser();

test('closing a sheet leaves no entry in the history, however it was opened', async () => {
  const script = steps(
    ({ prompt }) => ({ calls: [writeFile(`${deliverablesIn(prompt)}/note.md`, '# Hi'), report('done', 'Written.')] }),
    'Done.',
  );
  const box = await sandbox({ script });
  await box.hire('writer');
  const id = await box.plan('writer');
  await box.tick();
  const { origin } = await serve(box);
  const { page, errors } = await open(origin);
  const sheet = page.getByRole('dialog');
  const isAt = (path: string) => expect.poll(() => page.url(), PATIENTLY).toBe(origin + path);
  async function closeAndGoBack() {
    await sheet.getByRole('button', { name: 'Close' }).click();
    await sheet.waitFor({ state: 'detached' });
    await isAt('/deliverables');
    await page.goBack();
    await isAt('/activity');
  }
  async function openNote(within = page.locator('main')) {
    await within.getByRole('link', { name: 'note.md' }).first().click();
    await sheet.getByRole('heading', { name: 'Hi' }).waitFor();
  }

  await atBothWidths(page, 'sheet-closed', async () => {
    await moveTo(page, '/activity');
    await moveTo(page, '/deliverables');
    await openNote();
    await closeAndGoBack();

    await page.goForward();
    await openNote();
    await sheet.locator(`a[href*="task=${id}"]`).first().click();
    await sheet.getByText('Write the note.').waitFor();
    await page.reload();
    await closeAndGoBack();

    await moveTo(page, `/deliverables?task=${id}&of=writer`);
    await closeAndGoBack();

    await moveTo(page, `/deliverables?task=${id}&of=writer`);
    await openNote(sheet);
    await closeAndGoBack();
  });
  expect(errors).toEqual([]);
});

test('after "Show 2 more", the keyboard goes on from the first of the new items', async () => {
  const box = await sandbox();
  await box.hire('writer');
  for (let hour = 1; hour <= 7; hour++)
    await box.aweek.routines.add({ agent: 'writer', title: `Chore ${hour}`, prompt: 'Tidy.', cron: `0 ${hour} * * 1` });
  const { page } = await open(`${(await serve(box)).origin}/agents/writer/profile`);
  const routines = page.getByRole('region', { name: 'Routines' });

  await atBothWidths(page, 'unfolded', async () => {
    await routines.getByText('Show 2 more').press('Enter');
    await routines.getByText('Show fewer').waitFor();
    const sixth = routines.getByRole('listitem').nth(5);
    expect(await sixth.evaluate((row) => row.contains(document.activeElement))).toBe(true);
    await routines.getByText('Show fewer').click();
  });
});

test("Settings speaks the owner's words, and gives an address that opens the calendar and nothing else", async () => {
  const box = await sandbox({ config: { maxRunSec: 5400 } });
  await box.hire('writer');
  await box.hire('scout');
  await box.plan('writer', { title: 'Outline' });
  await box.plan('scout', { title: 'Look around' });
  const token = 'a-token-of-some-length';
  const { origin, ask } = await serve(box, [], { AWEEK_SERVE_TOKEN: token });
  const { page, errors } = await open(`${origin}/settings?token=${token}`);
  const fieldNames = Object.keys(Settings.properties).filter((key) => /[A-Z]/.test(key));
  const subscription = page.getByRole('region', { name: 'Calendar app' });

  await atBothWidths(page, 'settings', async () => {
    const row = (title: string) => page.locator('summary', { hasText: title });
    await row('Time limit of a run').getByText('90 min').waitFor();
    const shown = await page.locator('main').innerText();
    expect(fieldNames.filter((name) => shown.includes(name))).toEqual([]);
    await row('Keep transcripts for').getByText('30 days').click();
    await page.getByText('aweek config retentionDays 30').waitFor();
    await row('Keep transcripts for').click();

    await subscription.scrollIntoViewIfNeeded();
    await subscription.getByLabel('Whose tasks').selectOption('scout');
    const address = new URL(await subscription.getByText('agent=scout').innerText());
    expect(address.origin).toBe(origin);
    const { body } = await ask(address.pathname + address.search);
    expect(body.match(/^SUMMARY:.*/gm)).toEqual(['SUMMARY:scout: Look around']);
    expect((await ask(`/api/agents?token=${address.searchParams.get('token')}`)).status).toBe(401);
  });
  expect(errors).toEqual([]);
});

test('the first load takes less than 150 kB of gzipped JS', async () => {
  const box = await sandbox();
  await box.hire('writer');
  const { origin, ask } = await serve(box);
  const { page } = await open(origin);
  await page.getByRole('region', { name: 'Agents' }).getByText('The writer').waitFor();
  const fetched = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  const scripts = new Set(fetched.map((url) => new URL(url).pathname).filter((path) => path.endsWith('.js')));
  let bytes = 0;
  for (const path of scripts) bytes += gzipSync((await ask(path)).body).length;
  // React alone is larger, so a count that missed the app cannot pass.
  expect(bytes).toBeGreaterThan(50_000);
  expect(bytes).toBeLessThan(150_000);
});
