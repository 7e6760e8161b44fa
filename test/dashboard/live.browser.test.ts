import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../serve/served.ts';
import { deliverablesIn, sandbox } from '../support/sandbox.ts';
import { readFile, report, steps, writeFile } from '../support/scripted-model.ts';
import { moveTo, seriousFindings, withBrowser } from './browser.ts';

const open = withBrowser();

test('an empty project says how to begin; then a run appears, is followed and finishes, all without a reload', async () => {
  let finish = () => {};
  const held = new Promise<void>((resolve) => (finish = resolve));
  const long = Array.from({ length: 40 }, (_, index) => `Paragraph ${index}.`).join('\n\n');
  const box = await sandbox({
    script: steps(
      ({ prompt }) => ({
        text: 'First the **note**.',
        calls: [writeFile(`${deliverablesIn(prompt)}/note.md`, '# Hi')],
      }),
      () => held.then(() => ({ text: long, calls: [readFile('missing.txt'), report('done', 'Written.')] })),
      'The note is written.',
    ),
  });
  const { origin } = await serve(box);
  const { page, errors } = await open(origin);
  await page.getByRole('heading', { name: 'Nobody works here yet' }).waitFor();
  expect(await seriousFindings(page)).toEqual([]);
  await page.evaluate('window.neverReloaded = true');

  await box.hire('writer');
  await box.plan('writer', { title: 'Write the note' });
  const ticked = box.tick();
  await page.getByRole('region', { name: 'Running now' }).getByRole('link', { name: 'Write the note' }).click();
  await page.getByRole('status').getByText('Running').waitFor();
  await page.locator('strong', { hasText: 'note' }).waitFor();
  expect(await seriousFindings(page)).toEqual([]);

  finish();
  await page.getByRole('status').getByText('Finished').waitFor();
  const lastWords = page.getByText('The note is written.');
  await expect.poll(async () => (await lastWords.boundingBox())?.y, { timeout: 60_000 }).toBeLessThan(900);
  await page.getByRole('link', { name: 'note.md' }).click();
  await page.getByRole('dialog').getByRole('heading', { name: 'Hi' }).waitFor();
  await ticked;
  expect(await page.evaluate('window.neverReloaded')).toBe(true);
  expect(errors).toEqual([]);
});

test('it says when the server is away, and catches up once it is back', async () => {
  const box = await sandbox();
  await box.hire('writer');
  let server = await serve(box);
  const { page } = await open(server.origin);
  const roster = page.getByRole('region', { name: 'Agents' });
  const away = page.getByText('The server is away');
  const stop = () => server.child.kill('SIGKILL') && server.done;
  await roster.getByText('The writer').waitFor();

  await stop();
  await away.waitFor();
  expect(await roster.getByText('The writer').isVisible()).toBe(true);
  await box.hire('editor');
  server = await serve(box, ['--port', server.port]);
  await roster.getByText('The editor').waitFor();
  await away.waitFor({ state: 'detached' });

  // The code of this page has not been fetched yet.
  await stop();
  await away.waitFor();
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByText('This page could not be shown').waitFor();
  await serve(box, ['--port', server.port]);
  await page.getByText('Heartbeat interval').waitFor();
});

test('by keyboard alone: a task opens, its command is copied, focus comes back, and the theme is remembered', async () => {
  const box = await sandbox();
  await box.hire('writer');
  const task = { title: 'Outline', prompt: 'Outline it.' };
  const [{ week }] = (await box.aweek.plan.adjust({ agent: 'writer', changes: [{ op: 'add', task }] })).tasks;
  const { origin } = await serve(box);
  const { page } = await open(`${origin}/calendar`, { permissions: ['clipboard-read', 'clipboard-write'] });
  const focused = () => page.evaluate<string>('document.activeElement.ariaLabel ?? document.activeElement.title');
  async function pressOn(label: string) {
    await page.getByLabel(label).or(page.getByTitle(label)).last().waitFor();
    for (let presses = 0; presses < 60 && !(await focused()).startsWith(label); presses++)
      await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
  }

  await pressOn('Outline');
  await page.getByRole('dialog').getByText('Outline it.').waitFor();
  await pressOn('Copy aweek plan approve');
  const clipboard = () => page.evaluate('navigator.clipboard.readText()');
  await expect.poll(clipboard, { timeout: 60_000 }).toBe(`aweek plan approve writer --week ${week}`);
  await page.keyboard.press('Escape');
  await expect.poll(focused, { timeout: 60_000 }).toBe('Outline');

  await pressOn('Switch to the dark theme');
  await page.reload();
  expect(await page.evaluate('getComputedStyle(document.documentElement).colorScheme')).toBe('dark');
});

test('a 50 MB transcript opens at its end from one window, and pages backward without a gap', async () => {
  const box = await sandbox();
  await box.hire('writer');
  await box.plan('writer');
  await box.tick();
  const [run] = (await box.aweek.runs.list()).runs;
  const line = (step: number) =>
    `${JSON.stringify({ at: run.startedAt, type: 'note', text: `Step ${step} ${'. '.repeat(970)}` })}\n`;
  const transcript = Array.from({ length: 25_000 }, (_, step) => line(step)).join('');
  expect(transcript.length).toBeGreaterThan(50e6);
  appendFileSync(box.path(`.aweek/agents/writer/transcripts/${run.id}.jsonl`), transcript);

  const { page, errors } = await open(`${(await serve(box)).origin}/agents/writer/runs/${run.id}`);
  await page.getByText('Step 24999 ').waitFor();
  const fetched = "performance.getEntriesByType('resource').reduce((sum, each) => sum + each.decodedBodySize, 0)";
  expect(await page.evaluate(fetched)).toBeLessThan(2e6);

  const rows = page.getByRole('list', { name: 'Transcript' }).locator('li');
  for (let times = 0; times < 2; times++) {
    const before = await rows.count();
    await page.getByText('Show earlier').click();
    await rows.nth(before).waitFor();
  }
  const shown = (await rows.allTextContents()).map((text) => Number.parseInt(text.slice('Step '.length), 10));
  expect(shown.length).toBeGreaterThan(400);
  expect(shown).toEqual(shown.map((_, index) => 25_000 - shown.length + index));
  expect(errors).toEqual([]);
});

test("hostile markdown runs no script and loads nothing remote, even without the server's content policy", async () => {
  const asked: string[] = [];
  const elsewhere = createServer((request, response) => response.end(void asked.push(request.url)));
  await once(elsewhere.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void elsewhere.close().closeAllConnections());
  const remote = `http://127.0.0.1:${(elsewhere.address() as AddressInfo).port}`;
  const hostile = [
    '**Hostile**',
    `![pixel](${remote}/image) ![by reference][ref]\n\n[ref]: ${remote}/reference`,
    `<script>window.ran = true</script><script src="${remote}/script"></script>`,
    `<img src="${remote}/tag" onerror="window.ran = true"><iframe src="${remote}/frame"></iframe>`,
    `<svg onload="window.ran = true"><image href="${remote}/svg"/></svg><style>@import "${remote}/style";</style>`,
    '[Press here](javascript:window.ran=true) [or here](data:text/html,x)',
  ].join('\n\n');
  const files = ['page.md', 'page.html', 'page.svg'];
  const box = await sandbox({
    script: steps(
      ({ prompt }) => ({ calls: files.map((name) => writeFile(`${deliverablesIn(prompt)}/${name}`, hostile)) }),
      hostile,
    ),
  });
  await box.hire('writer', { systemPrompt: hostile });
  await box.aweek.plan.writeStrategy({ agent: 'writer', text: hostile });
  const id = await box.plan('writer', { title: `<img src="${remote}/title">`, prompt: hostile });
  await box.tick();
  const [run] = (await box.aweek.runs.list()).runs;

  const { origin } = await serve(box);
  // It goes there between places, so that what one of them showed cannot pass for the next.
  const nowhere = '/agents/writer/nowhere';
  const { page, errors } = await open(origin + nowhere, { bypassCSP: true });
  const places = [
    ...['strategy', 'profile', 'memory', `runs/${run.id}`, `reviews?task=${id}`].map((tab) => `/agents/writer/${tab}`),
    ...files.map((name) => `/deliverables?of=writer&file=${id}/${name}${name.endsWith('.md') ? '' : '#view=source'}`),
    '/search?query=hostile',
  ];
  for (const place of places) {
    await moveTo(page, nowhere);
    await page.getByText('There is no such page').waitFor();
    await moveTo(page, place);
    await page.getByText('<script>window.ran').first().waitFor();
    await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
    const made = await page
      .locator('body')
      .locator('iframe, style, image, [onload], [onerror], [src^=http], a[href^=javascript], a[href^=data]')
      .count();
    expect({ place, made, ran: await page.evaluate('window.ran') }).toEqual({ place, made: 0, ran: undefined });
  }
  expect(errors).toEqual([]);

  // The browser could have reached it.
  await page.evaluate((url) => fetch(url, { mode: 'no-cors' }).then(() => {}), `${remote}/control`);
  expect(asked).toEqual(['/control']);
});
