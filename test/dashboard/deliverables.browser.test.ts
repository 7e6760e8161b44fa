import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { serve } from '../serve/served.ts';
import { atBothWidths, moveTo, withBrowser } from './browser.ts';
import { expectInView, loadedWidth, PDF, png, withDeliverables } from './samples.ts';

const open = withBrowser();

test('a 6 MB CSV is a table with every row in reach, a 10 MB PNG enlarges, a PDF opens, and all download', async () => {
  const rows = Array.from(
    { length: 100_000 },
    (_, index) => `Shop ${index + 1};${index},5;${'sold out, '.repeat(4)}ok`,
  );
  rows[1] = 'Café;7,25;"Two lines;\r\nand ""a quote"""';
  const files = {
    'sales.csv': `\uFEFFShop;Sum;Note\r\n${rows.join('\r\n')}\r\n`,
    'latin.csv': Buffer.from('Town,Price\nK\xf6ln,3\n', 'latin1'),
    'photo.png': png(2200, 1520),
    'paper.pdf': PDF,
    'build.log': 'A line of the log, which goes on for a while.\n'.repeat(25_000),
    'größe 図.bin': Buffer.from([0, 1, 2, 255]),
  };
  expect([files['sales.csv'].length > 6e6, files['photo.png'].length > 10e6]).toEqual([true, true]);
  const { box, sheet } = await withDeliverables(files);
  const { page, errors } = await open(`${(await serve(box)).origin}/deliverables`);
  const dialog = page.getByRole('dialog');
  const cellsOf = (row: number) => dialog.locator('tr').nth(row).locator('th, td').allTextContents();

  for (const [name, content] of Object.entries(files)) {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('listitem').filter({ hasText: name }).getByLabel('Download').click(),
    ]);
    expect(download.suggestedFilename()).toBe(name);
    expect(readFileSync(await download.path()).equals(Buffer.from(content)), name).toBe(true);
  }

  await moveTo(page, sheet('latin.csv'));
  await dialog.getByRole('cell', { name: 'K\uFFFDln' }).waitFor();
  await dialog.getByText('This file is not UTF-8 text').waitFor();
  await atBothWidths(page, 'file-csv', async () => {
    await moveTo(page, sheet('sales.csv'));
    await dialog.getByText('Rows 1–100 of 100,000').waitFor();
    expect([await cellsOf(0), await cellsOf(2)]).toEqual([
      ['Row', 'Shop', 'Sum', 'Note'],
      ['2', 'Café', '7,25', 'Two lines;\nand "a quote"'],
    ]);
    await dialog.getByLabel('Next rows').click();
    await dialog.getByText('Shop 101', { exact: true }).waitFor();
    await dialog.getByLabel('Last rows').click();
    await dialog.getByText('Shop 100000').waitFor();
    await dialog.getByLabel('Go to row').fill('54350');
    await page.keyboard.press('Enter');
    await expectInView(dialog.getByText('Shop 54350'));
  });
  await page.reload();
  await expectInView(dialog.getByText('Shop 54350'));

  await atBothWidths(page, 'file-png', async () => {
    await moveTo(page, '/deliverables');
    await page.getByRole('link', { name: 'photo.png', exact: true }).click();
    const picture = dialog.last().getByRole('img');
    const shownWidth = async () => (await picture.boundingBox())?.width ?? 0;
    expect(await loadedWidth(picture)).toBe(2200);
    const inSheet = await shownWidth();
    await page.getByLabel('Enlarge photo.png').click();
    await page.getByText('Actual size').waitFor();
    await loadedWidth(picture);
    expect(await shownWidth()).toBeGreaterThan(inSheet);
    await page.getByText('Actual size').click();
    await page.getByText('Fit the window').waitFor();
    expect(await shownWidth()).toBe(2200);
    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: 'Enlarge photo.png' }).click();
    await loadedWidth(picture);
  });

  await atBothWidths(page, 'file-cut', async () => {
    await moveTo(page, sheet('build.log'));
    await expectInView(dialog.getByText('This is only the start of the file'));
  });

  await atBothWidths(page, 'file-pdf', async () => {
    await moveTo(page, sheet('paper.pdf'));
    const [tab] = await Promise.all([page.context().waitForEvent('page'), page.getByText('Open the PDF').click()]);
    const viewer = () => tab.frames().find((frame) => frame.url().startsWith('chrome-extension:'));
    await expect.poll(viewer, { timeout: 60_000 }).toBeDefined();
    await viewer()?.locator('#pagelength', { hasText: '1' }).waitFor({ state: 'attached' });
    await tab.close();
  });
  expect(errors).toEqual([]);
});

test("a report's links and images reach its own folder and no other, and its front matter is no heading", async () => {
  const report = [
    '---\ntitle: The quarter\nauthor: writer\n---',
    '# Sales rose',
    '[Skip to the end](#whats-next), or read [the notes](<more/my notes.md>) and [a neighbour](../task-other/note.md).',
    '![Chart](chart.png) ![Foreign](../task-other/chart.png)',
    ...Array(40).fill('Another paragraph.'),
    "## What's next?",
  ].join('\n\n');
  const { box, sheet } = await withDeliverables({
    'report.md': report,
    'chart.png': png(240, 90),
    'more/my notes.md': '# Notes\n\n[![Small chart](../chart.png)](../report.md)',
    '../task-other/note.md': 'Of another task',
    '../task-other/chart.png': png(1, 1),
  });
  const { page, errors } = await open(`${(await serve(box)).origin}/deliverables`);
  const text = page.getByRole('dialog').locator('.prose');
  await atBothWidths(page, 'file-markdown', async () => {
    await moveTo(page, sheet('report.md'));
    expect(await loadedWidth(text.getByAltText('Chart', { exact: true }))).toBe(240);
    expect(await text.getByRole('heading').allTextContents()).toEqual(['Sales rose', "What's next?"]);
    expect(await text.locator('pre').textContent()).toBe('title: The quarter\nauthor: writer');
    expect(await text.getByRole('link').allTextContents()).toEqual(['Skip to the end', 'the notes']);
    await text.getByText('[Image not loaded: Foreign]').waitFor();
    await text.getByText('Skip to the end').click();
    await expectInView(text.getByText("What's next?"));
    await text.getByText('the notes').click();
    await text.getByRole('link', { name: 'Small chart' }).click();
    await text.getByLabel('Enlarge Chart').waitFor();
  });
  expect(errors).toEqual([]);
});

test('the files of 110 task folders are all in reach, and a damaged file hides none of them', async () => {
  const old = Array.from({ length: 109 }, (_, index) => `old-${index}.md`);
  const files = Object.fromEntries(old.map((name, index) => [`../task-${index}/${name}`, 'Old']));
  const { box, folder } = await withDeliverables(files);
  await box.tick();
  box.write(`${folder}/new.md`, 'New');
  const { page, errors } = await open(`${(await serve(box)).origin}/deliverables`);
  const names = page.locator('main li a.covers');
  const older = page.getByRole('link', { name: 'Older' });
  async function expectAll() {
    await older.waitFor();
    const first = await names.allTextContents();
    await older.click();
    await older.waitFor({ state: 'detached' });
    expect([...first, ...(await names.allTextContents())].sort()).toEqual([...old, 'new.md'].sort());
  }

  await atBothWidths(page, 'deliverables-older', async () => {
    await moveTo(page, '/deliverables');
    await expectAll();
    await page.reload();
    await page.getByRole('link', { name: 'Newer' }).waitFor();
    expect(await names.count()).toBe(10);
  });
  await page.goBack();
  await page.getByText('Sum up the quarter').waitFor();

  const firstIn = (name: string) =>
    `.aweek/agents/writer/${name}/${readdirSync(box.path(`.aweek/agents/writer/${name}`)).sort()[0]}`;
  const banners = page.getByRole('region', { name: 'Unreadable files' });
  box.write(firstIn('runs'), '{');
  for (const file of [firstIn('weekly-plans'), '.aweek/agents/writer.json']) {
    box.write(file, '{');
    await banners.getByText(file).waitFor();
    expect((await box.aweek.deliverables.list()).issues).toContainEqual(
      expect.objectContaining({ file: box.path(file) }),
    );
  }
  await atBothWidths(page, 'deliverables-damaged', async () => {
    await moveTo(page, '/deliverables');
    await expectAll();
    await names.first().click();
    await page.getByRole('dialog').getByText('Old', { exact: true }).waitFor();
    await page.keyboard.press('Escape');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  });
  expect(errors).toEqual([]);
});
