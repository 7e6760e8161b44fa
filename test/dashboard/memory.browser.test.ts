import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { serve } from '../serve/served.ts';
import { atBothWidths, moveTo, withBrowser } from './browser.ts';
import { expectInView, withDeliverables } from './samples.ts';

const open = withBrowser();
const OWN = '.aweek/agents/writer/memory';
const DAYS = Array.from({ length: 26 }, (_, index) => `2025-03-${String(index + 1).padStart(2, '0')}`);

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');
const entry = (said: string) => `## 09:00 Daily sweep: completed (run-1)\n\n> ${said}\n`;

/** A word of the query stands alone at the top, and both stand together far down. */
const longFile = (word: string) =>
  [`A ${word}.`, lines(400, (index) => `Filler ${index}.\n`), `The ${word} sleeps.\n`, 'Rest.\n\n'.repeat(60)].join(
    '\n',
  );

test('a search says what it covers, reaches all its matches, and lands on each with the match in view', async () => {
  const { box, folder } = await withDeliverables({
    'long.md': longFile('badger'),
    'long.txt': longFile('otter'),
    'long.html': longFile('lynx'),
    'long.csv': `Name,Note\n${lines(900, (index) => `Row ${index},${index === 777 ? 'heron sleeps' : 'nothing'}`)}`,
  });
  // Already the next day in Berlin.
  utimesSync(box.path(`${folder}/long.md`), 0, new Date('2025-06-01T22:30:00Z'));
  for (const day of DAYS) box.write(`${OWN}/journal/${day}.md`, `# ${day}\n\n${entry('All quiet.')}`);
  const buried = entry(`${'Much was swept. '.repeat(60)}Then a Zébra came.`);
  box.write(`${OWN}/journal/${DAYS[0]}.md`, `# ${DAYS[0]}\n\n${buried}\n${lines(9, () => entry('All quiet.'))}`);
  box.write(`${OWN}/facts.md`, `- The walrus is old.\n${lines(40, (index) => `- Usual fact ${index}.`)}`);
  box.write(`${OWN}/superseded.md`, `- ~~The dodo lives.~~\n${lines(9, (index) => `- ~~Once true ${index}.~~`)}`);
  box.write(
    `${OWN}/feedback.md`,
    `- ~~Mention the gecko.~~\n- Spare the ibis.\n${lines(9, (index) => `- Tip ${index}.`)}`,
  );
  box.write('.aweek/memory/facts.md', `- We keep a yak.\n${lines(20, (index) => `- Shared ${index}.`)}`);
  const { page, errors } = await open(`${(await serve(box)).origin}/search`);
  const results = page.getByRole('region', { name: /matches/i }).getByRole('listitem');

  await atBothWidths(page, 'search-empty', () => page.getByText('Tasks and transcripts are not searched').waitFor());
  expect(await page.getByText(/everything/i).count()).toBe(0);

  await atBothWidths(page, 'search-paged', async () => {
    await moveTo(page, '/search?query=usual');
    await results.nth(29).waitFor();
    await page.getByText('40 results').waitFor();
    const first = await results.locator('p').allTextContents();
    await page.getByRole('link', { name: 'Next' }).click();
    await expect.poll(() => results.count(), { timeout: 60_000 }).toBe(10);
    expect(new Set([...first, ...(await results.locator('p').allTextContents())]).size).toBe(40);
    await page.reload();
    await page.getByText('Matches, page 2').waitFor();
  });

  async function follow(query: string, word: string) {
    await moveTo(page, `/search?${new URLSearchParams({ query })}`);
    await results.first().locator('mark', { hasText: word }).first().waitFor();
    await results.first().getByRole('link').click();
    await page
      .getByRole('dialog')
      .or(page.getByRole('region', { name: 'Journal' }))
      .waitFor();
  }
  await atBothWidths(page, 'search-hit-file', async () => {
    for (const animal of ['otter', 'lynx', 'heron', 'badger']) {
      await follow(`${animal} sleeps`, animal);
      await expectInView(page.getByRole('dialog').locator('mark', { hasText: 'sleeps' }));
    }
  });
  await page.getByText('writer · 2025-06-02').waitFor({ state: 'attached' });
  await atBothWidths(page, 'search-hit-journal', async () => {
    for (const word of ['walrus', 'dodo', 'gecko', 'ibis', 'yak', 'Zébra']) {
      await follow(word.replace('é', 'e'), word);
      await expectInView(page.locator('mark', { hasText: word }));
    }
  });
  await page.reload();
  await expectInView(page.locator('mark'));

  await moveTo(page, '/agents/writer/memory');
  const days = page.getByRole('region', { name: 'Journal' }).locator('h3');
  const seen: string[] = [];
  for (const newest of [26, 19, 12, 5]) {
    await days.first().getByText(`Mar ${newest},`).waitFor();
    if (newest < 26) await expectInView(days.first());
    seen.push(...(await days.allTextContents()));
    if (newest > 5) await page.getByRole('link', { name: 'Older' }).click();
  }
  expect(new Set(seen).size).toBe(DAYS.length);
  await page.getByRole('link', { name: 'Newer' }).click();
  await days.first().getByText('Mar 12,').waitFor();
  expect(errors).toEqual([]);
});

test('team facts and a journal day in Latin-1 are named, and the rest of the memory shows', async () => {
  const { box } = await withDeliverables({});
  const damaged = ['.aweek/memory/facts.md', `${OWN}/journal/${DAYS[1]}.md`];
  for (const file of damaged) box.write(file, Buffer.from('- Caf\xe9', 'latin1'));
  box.write(`${OWN}/journal/${DAYS[0]}.md`, entry('A sound day.'));
  box.write(`${OWN}/facts.md`, '- A sound fact.');
  const { page, errors } = await open(`${(await serve(box)).origin}/agents/writer/memory`);
  await atBothWidths(page, 'memory-damaged', async () => {
    for (const words of ['A sound day.', 'A sound fact.', ...damaged.map((file) => `${file}: is not UTF-8`)])
      await page.getByText(words).waitFor();
    await page.getByRole('region', { name: 'Shared by the team' }).getByText('The file cannot be read.').waitFor();
  });
  expect(errors).toEqual([]);

  const { stdout } = await box.cli(['memory']);
  expect(stdout).toMatch(/facts\.md:\s+is\s+not\s+UTF-8/);
  expect(stdout).not.toContain('None yet');
});
