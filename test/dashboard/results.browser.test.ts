// The pages on which the owner reads a result and decides on it.
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { newTask } from '../../src/core/task/task.ts';
import { Project } from '../../src/store/project.ts';
import { saveTasks } from '../../src/store/records/tasks.ts';
import { repositoryWithCoder } from '../results/rig.ts';
import { serve } from '../serve/served.ts';
import { deliverablesIn, sandbox } from '../support/sandbox.ts';
import { aweekTool, bash, report, steps, writeFile } from '../support/scripted-model.ts';
import { atBothWidths, expectSound, moveTo, PHONE, seriousFindings, withBrowser } from './browser.ts';
import { CLIPBOARD, commandsIn, copy, paste } from './pasted.ts';

const open = withBrowser();
const SOON = { timeout: 60_000 };

const PRICE = `// What a household pays.
export function price(people: number): number {
  const base = 4;
  return people > 1 ? base + 3 : base;
}
`;

test('a change is read, sent back with notes on its lines, and accepted, all by the commands that its page gives', async () => {
  const box = await repositoryWithCoder({ files: { 'src/price.ts': PRICE, 'README.md': '# Shop\n' } });
  await box.hire('auditor');
  const coderDoes = (command: string, summary: string) => {
    const review = steps(aweekTool('submit_review', { verdict: 'approve', notes: 'The sums are **right**.' }), 'Done.');
    const work = steps(bash(command), report('done', summary), 'Done.');
    box.model.script = (request) => (request.system.includes('You are auditor') ? review : work)(request);
  };
  coderDoes(
    `sed -i.old 's/base = 4/base = 5/' src/price.ts; rm src/*.old; echo "It's \\$(five)." >> README.md`,
    'The base is **$5** now.',
  );
  const verify = { command: String.raw`printf '\033[32m2 passed\033[0m\n0 failed\n'` };
  const id = await box.plan('coder', { title: 'Raise the price', verify, reviewer: 'auditor' });
  await box.tick();

  const { origin } = await serve(box);
  const { page, errors } = await open(`${origin}/agents`, { ...CLIPBOARD, hasTouch: true });
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  const number = (line: string) => page.getByRole('button', { name: `Write a note on ${line}`, exact: true });
  const note = (line: string) => page.getByRole('textbox', { name: `Note on ${line}`, exact: true });
  const before = [box.snapshot(), box.state()];
  await region('Needs you').getByRole('link', { name: 'Raise the price' }).click();
  await page.locator('[data-token~=keyword]', { hasText: 'const' }).first().waitFor();
  await page.locator('.diff-code-insert [data-token=edit]', { hasText: '5' }).waitFor();
  await region('Summary').locator('strong', { hasText: '$5' }).waitFor();
  expect(await region('Check').locator('pre').textContent()).toMatch(/\n2 passed\n0 failed$/);
  expect(await region('Reviewer').innerText()).toMatch(/Approved\s+auditor approved it\..*The sums are right\./s);
  expect(await page.locator('dl').innerText()).toMatch(/330 tokens · \$[\d.]+, in 1 run/);
  expect(await page.getByRole('navigation', { name: 'List of 2 files' }).getByRole('link').allTextContents()).toEqual([
    'README.md',
    'src/price.ts',
  ]);

  // Looking changes nothing, and a page that is merely open does not count as having seen the change.
  expect([box.snapshot(), box.state()]).toEqual(before);
  expect((await box.cli(['accept', id, '--yes'])).stderr).toContain('You have not seen this change yet');

  await number('src/price.ts, line 3').click();
  await page.keyboard.type("Don't use $HOME or `touch ran`!");
  await number('src/price.ts, line 1').focus();
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await page.keyboard.type('Keep this.\nIt is "fine".');
  await page.keyboard.press('Escape');
  expect(await page.evaluate('document.activeElement.ariaLabel')).toBe('Write a note on src/price.ts, removed line 3');
  await page.setViewportSize(PHONE);
  await number('README.md, line 2').tap();
  await page.keyboard.type('Plain');
  await box.aweek.plan.adjust({
    agent: 'auditor',
    changes: [{ op: 'add', task: { title: 'Later', prompt: 'Later.' } }],
  });
  await page.getByRole('link', { name: /2 waiting for you/ }).waitFor();
  await page.keyboard.type(' words.');
  await page.getByRole('button', { name: 'Go to your 3 notes' }).tap();
  await page.keyboard.press('Tab');
  await page.keyboard.type('- Nearly there.');
  await page.reload();
  await atBothWidths(page, 'result', async () => {
    await page.locator('[data-token~=keyword]').first().waitFor();
    expect(await note('README.md, line 2').inputValue()).toBe('Plain words.');
  });
  await atBothWidths(page, 'result-diff', () => note('src/price.ts, line 3').scrollIntoViewIfNeeded());
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await seriousFindings(page, ['color-contrast'])).toEqual([]);

  const notes = [
    '- Nearly there.',
    "README.md, line 2 (“It's $(five).”): Plain words.",
    "src/price.ts, line 3 (“const base = 5;”): Don't use $HOME or `touch ran`!",
    'src/price.ts, removed line 3 (“const base = 4;”): Keep this.\nIt is "fine".',
  ].join('\n');
  coderDoes("printf '# Shop\\nIt costs five.\\n' > README.md", 'The README is plain now.');
  await paste(box, await copy(region('Send it back'), 'aweek revise'));
  expect([(await box.task(id)).revisions[0].text, existsSync(box.path('ran'))]).toEqual([notes, false]);
  await page.getByText('Being revised').waitFor();
  await box.tick();

  // The notes have been sent, so the next version starts without them.
  await region('Summary').getByText('The README is plain now.').waitFor();
  await page.getByRole('status').getByText('Ready').waitFor();
  expect(await commandsIn(region('Send it back'))).toEqual([`aweek revise ${id}`]);
  await page.getByRole('link', { name: 'Since version 1' }).click();
  await atBothWidths(page, 'result-since', async () => {
    await region('Since version 1').getByText('It costs five.').waitFor();
    expect(await page.getByRole('article').count()).toBe(1);
  });
  await region('Revisions').getByRole('link', { name: 'version 1' }).click();
  await page.getByText('This version was sent back.').waitFor();
  await region('Change').getByText("It's $(five).").waitFor();
  expect(await commandsIn(page.getByRole('main'))).toEqual([]);
  await page.getByRole('link', { name: 'Read the latest' }).click();

  // A commit that only git knows of: the command that was copied before it no longer accepts.
  const stale = await copy(region('Accept'), 'aweek accept');
  const branch = `aweek/coder/${id}`;
  const head = box.git('commit-tree', `${branch}^{tree}`, '-p', branch, '-m', 'Unread');
  box.git('update-ref', `refs/heads/${branch}`, head);
  expect((await (await fetch(`${origin}/api/results/${id}`)).json()).change.head).toBe(head);
  await expect(paste(box, `${stale} --yes`)).rejects.toThrow(/has moved on/);
  await box.hire('latecomer');
  await region('Accept').getByRole('alert').waitFor();
  expect(await commandsIn(region('Accept'))).toEqual([]);
  await page.getByRole('button', { name: 'I have read it' }).click();
  const accept = await copy(region('Accept'), 'aweek accept');
  expect(accept).toBe(`aweek accept ${id} --head ${head.slice(0, 12)}`);
  await paste(box, `${accept} --yes`);
  await page.getByRole('status').getByText('Accepted').waitFor();
  expect(box.read('README.md')).toBe('# Shop\nIt costs five.\n');
  expect(errors).toEqual([]);
});

test('a huge and odd diff is folded, says what it leaves out, and hides nothing in a line or a name', async () => {
  const box = await repositoryWithCoder({ files: { 'old.txt': 'same\n'.repeat(20), 'run.sh': 'true\n' } });
  const id = await box.change(
    [
      String.raw`printf 'ok\342\200\256 hidden\033[2K\rdiff --git a/fake b/fake\n<img src=x>\n' > 'a "wörd".html'`,
      String.raw`printf '\000\001' > b.bin; mv old.txt c.txt; chmod +x run.sh; seq 1 1200 > d-long.js`,
      'seq 1 900000 > e-huge.txt; echo lost > f-lost.txt; seq 1 400000 > g-huge.txt',
      'mkdir many; for n in $(seq 100 219); do echo $n > many/$n.txt; done',
    ].join('; '),
  );
  const { origin } = await serve(box);
  const { page, errors } = await open(`${origin}/results/${id}`);
  const card = (name: string) => page.getByRole('article', { name, exact: true });
  const header = (name: string) => card(name).getByRole('button').first();
  const rows = (name: string) => card(name).locator('.diff-line').count();

  await page.getByText('The middle of the diff is left out').waitFor();
  expect(await card('a "wörd".html').locator('.diff-code').allTextContents()).toEqual([
    String.raw`ok\u202e hidden\u001b[2K\u000ddiff --git a/fake b/fake`,
    '<img src=x>',
  ]);
  expect(await page.getByRole('article').count()).toBe(100);
  await page.getByRole('button', { name: 'Show more files' }).click();
  const remarks = {
    'b.bin': 'Binary',
    'c.txt': 'Renamed from old.txt',
    'd-long.js': '1200 lines folded',
    'e-huge.txt': 'Only its start is shown',
    'f-lost.txt': 'Left out',
    'g-huge.txt': 'Left out',
    'many/219.txt': 'New',
    'run.sh': 'Executable',
  };
  for (const [name, remark] of Object.entries(remarks)) expect(await header(name).textContent()).toContain(remark);
  expect([await page.getByRole('article').count(), await rows('d-long.js')]).toEqual([128, 0]);

  await header('e-huge.txt').click();
  expect(await rows('e-huge.txt')).toBe(499);
  await page
    .getByRole('navigation', { name: /^List of/ })
    .getByRole('link', { name: 'd-long.js' })
    .click();
  for (let times = 0; times < 2; times++) await card('d-long.js').getByText('Show more lines').click();
  expect([await rows('d-long.js'), await page.evaluate('document.activeElement.ariaLabel')]).toEqual([
    1200,
    'Write a note on d-long.js, line 1000',
  ]);

  // The file that was chosen is in the address.
  await page.reload();
  await card('d-long.js').locator('.diff-line').first().waitFor();
  expect((await header('d-long.js').boundingBox()).y).toBeLessThan(200);
  await header('d-long.js').click();
  await atBothWidths(page, 'result-huge', () => card('b.bin').scrollIntoViewIfNeeded());

  // The owner merges it by hand, which no file of aweek's shows.
  box.git('merge', '-q', `aweek/coder/${id}`);
  await moveTo(page, '/results');
  await page.getByRole('region', { name: 'All results' }).getByRole('listitem').getByText('Accepted').waitFor();
  expect(errors).toEqual([]);
});

test('what waits comes first, every decided result can be reached, and a file takes notes too', async () => {
  const box = await sandbox({
    script: steps(
      ({ prompt }) => ({ calls: [writeFile(`${deliverablesIn(prompt)}/note.md`, '# March\n\nIt was **good**.\n')] }),
      'I wrote something.',
    ),
  });
  await box.hire('writer');
  const id = await box.plan('writer', { title: 'Sum March up' });
  await box.tick();
  const decided = Array.from({ length: 30 }, (_, index) => {
    const at = `2025-01-06T10:${index + 10}:00Z`;
    const ruling = { state: index % 3 ? 'accepted' : 'discarded', at, through: 'aweek' } as const;
    const whose = { agent: 'writer', week: '2025-W02', source: 'plan', author: 'owner' } as const;
    const work = { id: `task-old${index}`, title: `Report ${index}`, prompt: 'Report.', createdAt: at };
    return newTask({ ...whose, ...work, status: 'completed', endedAt: at, ruling });
  });
  new Project(box.dir).transact((tx) => saveTasks(tx, decided));
  box.write('.aweek/agents/writer/weekly-plans/2025-W03.json', '{');

  const { page, errors } = await open(`${(await serve(box)).origin}/agents`, CLIPBOARD);
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  const titles = () => region('All results').getByRole('listitem').getByRole('link').allTextContents();
  const newestFirst = decided.map(({ title }) => title).reverse();
  await page.getByRole('link', { name: 'Results' }).click();
  await atBothWidths(page, 'results', async () => {
    await region('Waiting for your decision').getByText('writer ended unconfirmed').waitFor();
    await region('Unreadable files').getByText('2025-W03.json').waitFor();
    await expect.poll(titles, SOON).toEqual(newestFirst.slice(0, 25));
  });
  await page.getByRole('link', { name: 'Older' }).click();
  await page.reload();
  await expect.poll(titles, SOON).toEqual(newestFirst.slice(25));
  await page.getByRole('link', { name: 'Report 0' }).click();
  await region('Bring it back').getByText('aweek discard task-old0 --undo').waitFor();
  await page.goBack();
  await page.getByRole('link', { name: 'Ready 1' }).click();
  await region('All results').getByRole('img', { name: 'Unconfirmed' }).waitFor();
  await region('All results').getByRole('link', { name: 'Sum March up' }).click();

  await atBothWidths(page, 'result-file', async () => {
    await page.getByText('It is unconfirmed: the agent never reported').waitFor();
    await region('Files').getByRole('heading', { name: 'March' }).waitFor();
  });
  await page.getByRole('button', { name: 'Lines' }).click();
  await page.getByRole('button', { name: 'Write a note on note.md, line 3' }).click();
  await page.keyboard.type('Say why.');
  expect(await copy(region('Send it back'), 'aweek revise')).toBe(
    `aweek revise ${id} 'note.md, line 3 (“It was **good**.”): Say why.'`,
  );
  await page.getByRole('button', { name: 'Remove the note on note.md, line 3' }).click();
  expect(await commandsIn(page.getByRole('complementary'))).toEqual(
    ['accept', 'revise', 'discard'].map((verb) => `aweek ${verb} ${id}`),
  );
  await page.getByRole('link', { name: 'Its prompt and attempts' }).click();
  await page.getByRole('dialog').getByText('Unconfirmed', { exact: true }).waitFor();
  await expectSound(page, 'task-unconfirmed');
  expect(errors).toEqual([]);
});
