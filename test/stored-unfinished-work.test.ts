// test/fixtures/format-1-unfinished is a project that release 1.0.0 left in the middle of its work. Never change it:
// every later version must pass with it. Only its paths were edited, into {{root}} and {{project-digest}}.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dmOf, OWNER } from './slack/fake-slack.ts';
import { workspace } from './slack/workspace.ts';
import { eventually } from './support/sandbox.ts';
import { readFile, report, reportsDone, steps, writeFile } from './support/scripted-model.ts';

const FIXTURE = join(import.meta.dirname, 'fixtures/format-1-unfinished');
const [STOCK_REPORT, COUNT, NEWSLETTER, PRICE_LIST] = [
  'task-582e1a978887',
  'task-9018ef780836',
  'task-419305bdc74c',
  'task-3f665bbb5923',
];
const BRANCH = `aweek/coder/${PRICE_LIST}`;
/** The agent CLI keeps these, outside the project. A request that begins with one's name has resumed it. */
const CONVERSATIONS = {
  lead: '9ccae9c8-957f-493b-b61f-9ee407f0977b',
  writer: 'a8111097-0310-420a-b2bb-383c99de7fe5',
  coder: 'ccd56d57-1604-4ebc-8dd6-4cb0f47227e6',
  chat: '377919c7-2d23-4a49-bef4-203bdec77389',
};

async function openFixture() {
  const { box, slack } = await workspace({ setUp: false, now: '2027-04-05T10:30+02:00', script: reportsDone });
  // Worked out here as the release did it, so that a version which looks elsewhere for worktrees fails.
  const digest = createHash('sha256').update(box.dir).digest('hex').slice(0, 16);
  for (const name of readdirSync(FIXTURE, { recursive: true, encoding: 'utf8' })) {
    if (!statSync(join(FIXTURE, name)).isFile()) continue;
    const text = readFileSync(join(FIXTURE, name), 'utf8');
    // Its folders are stored without their dots, so that no tool takes them for this repository's own.
    box.write(`.${name}`, text.replaceAll('{{root}}', box.root).replaceAll('{{project-digest}}', digest));
  }
  box.write('.aweek/.gitignore', '*\n');
  box.write('orders.jsonl', orders(1, 2, 3));

  const worktree = join(box.home, '.local/state/aweek/worktrees', digest, 'coder', PRICE_LIST);
  const git = (...args: string[]) => execFileSync('git', args, { cwd: box.dir, env: box.env, stdio: 'pipe' });
  box.write('README.md', 'A shop\n');
  git('init');
  git('add', 'README.md');
  git('-c', 'user.name=owner', '-c', 'user.email=owner@example.com', 'commit', '-m', 'Start');
  git('worktree', 'add', '-b', BRANCH, worktree);
  writeFileSync(join(worktree, 'prices.md'), 'Tea: 4\n');

  mkdirSync(join(box.home, '.stand-in'));
  for (const [name, id] of Object.entries(CONVERSATIONS)) {
    const messages = [
      { role: 'user', content: name },
      { role: 'assistant', content: [{ type: 'text', text: 'Noted.' }] },
    ];
    writeFileSync(join(box.home, '.stand-in', `${id}.json`), JSON.stringify(messages));
  }
  const resumed = (name: keyof typeof CONVERSATIONS) =>
    box.model.requests.findLast(({ prompts }) => prompts[0] === name);
  return { box, slack, worktree, resumed };
}

const orders = (...numbers: number[]) => numbers.map((number) => `{"key":"order-${number}"}\n`).join('');

test('a project with unfinished work opens whole', async () => {
  const { box, worktree } = await openFixture();
  const { aweek } = box;
  const before = box.snapshot('.aweek');
  const team = await aweek.summary.team();
  expect(team.issues).toEqual([]);
  expect(team.agents.map(({ slug }) => slug)).toEqual(['analyst', 'coder', 'lead', 'scout', 'writer']);
  const { tasks } = await aweek.calendar.week();
  expect(tasks.map(({ title, status }) => `${title}: ${status}`).sort()).toEqual([
    'Count the stock: pending',
    'New orders: completed',
    'New orders: completed',
    'New orders: pending',
    'New orders: pending',
    'Newsletter: blocked',
    'Price list: blocked',
    'Stock report: waiting',
    'Supplier list: failed',
  ]);
  expect(await aweek.tasks.show({ id: STOCK_REPORT })).toMatchObject({
    runs: [{ outcome: 'waiting', summary: 'Waiting for the count.' }],
    children: [{ id: COUNT, agent: 'analyst' }],
  });
  const { runs } = await aweek.tasks.show({ id: PRICE_LIST });
  expect(runs).toMatchObject([{ files: ['prices.md'], worktree: { branch: BRANCH, keptAt: worktree } }]);
  expect((await aweek.runs.transcript({ id: runs[0].id })).entries).toContainEqual(
    expect.objectContaining({ text: 'I have asked.' }),
  );
  expect((await aweek.runs.worktrees()).worktrees).toMatchObject([
    { agent: 'coder', taskId: PRICE_LIST, branch: BRANCH, path: worktree, uncommitted: true },
  ]);
  const { items } = await aweek.inbox.list();
  const questions = items.filter(({ kind }) => kind === 'question');
  expect(questions.map(({ taskId }) => taskId).sort()).toEqual([PRICE_LIST, NEWSLETTER]);
  expect((await aweek.usage.breakdown()).total).toMatchObject({ runs: 6, tokens: 1430 });
  expect((await box.notifications()).map(({ kind }) => kind)).toEqual(['failed', 'question', 'question']);
  expect(box.snapshot('.aweek')).toEqual(before);
});

test('its waiting task resumes with the result of the work that it delegated', async () => {
  const { box, resumed } = await openFixture();
  box.model.script = steps(report('done', 'There are 12 crates.'), 'Done.');
  await box.aweek.manage.resume({ agent: 'analyst' });
  await box.tick();
  const { runs, children } = await box.aweek.tasks.show({ id: STOCK_REPORT });
  expect(children).toMatchObject([{ status: 'completed' }]);
  expect(runs.map(({ outcome }) => outcome)).toEqual(['waiting', 'completed']);
  expect(resumed('lead').prompt).toContain('There are 12 crates.');
});

test('its isolated task resumes in the worktree that was kept', async () => {
  const { box, worktree, resumed } = await openFixture();
  box.model.script = steps(readFile('prices.md'), writeFile('currency.md', 'Euro\n'), report('done', 'Done.'), 'Done.');
  await box.aweek.tasks.answer({ id: PRICE_LIST, answer: 'Use euros.' });
  await box.tick();
  expect((await box.task(PRICE_LIST)).status).toBe('completed');
  expect(resumed('coder').prompt).toContain('Use euros.');
  expect(resumed('coder').results[0].text).toContain('Tea: 4');
  const { change } = await box.aweek.results.show({ id: PRICE_LIST });
  expect(change).toMatchObject({ branch: BRANCH, diff: expect.stringMatching(/\+Euro[\s\S]*\+Tea: 4/) });
  expect(existsSync(box.path('currency.md'))).toBe(false);
  expect(existsSync(worktree)).toBe(false);
});

test('an isolated task that the release left completed, with its work uncommitted, is found and merged', async () => {
  const { box, worktree } = await openFixture();
  await box.aweek.tasks.setStatus({ id: PRICE_LIST, status: 'completed' });
  expect((await box.aweek.results.show({ id: PRICE_LIST })).change.diff).toContain('+Tea: 4');
  box.moveClock(box.inMinutes(24 * 60));
  await box.tick();
  expect((await box.aweek.inbox.list()).items).toContainEqual(
    expect.objectContaining({ kind: 'change', taskId: PRICE_LIST }),
  );
  await box.aweek.results.accept({ id: PRICE_LIST, confirmed: true });
  expect([box.read('prices.md'), existsSync(worktree)]).toEqual(['Tea: 4\n', false]);
});

test('its watcher passes on only a key that it has not seen', async () => {
  const { box } = await openFixture();
  box.write('orders.jsonl', orders(1, 2, 3, 4));
  box.moveClock('2027-04-05T11:01+02:00');
  await box.tick();
  expect(box.model.requests[0].prompt.match(/order-\d/g)).toEqual(['order-4']);
});

test('its Slack chat goes on, and a reply to a posted question reaches the blocked task', async () => {
  const { box, slack, resumed } = await openFixture();
  box.model.script = () => 'At six.';
  box.start(['serve', '--port', '0', '--no-open']);
  await slack.reply({ channel: dmOf(OWNER), ts: '1806908520.000100' }, 'And when does it close?');
  await slack.posted('At six.');
  expect(resumed('chat').prompt).toContain('And when does it close?');

  box.model.script = reportsDone;
  const question = { channel: dmOf(OWNER), ts: '1767225600.000002' };
  await slack.reply(question, 'For May.', { ts: '1806913800.000100' });
  await eventually(() => slack.thread(question).length > 0);
  await box.tick();
  expect((await box.task(NEWSLETTER)).status).toBe('completed');
  expect(resumed('writer').prompt).toContain('For May.');
});

test('its unsent notifications are delivered once, and only where they had not arrived', async () => {
  const { box, slack } = await openFixture();
  await box.tick();
  box.moveClock('2027-04-05T10:50+02:00');
  await box.tick();
  expect(slack.messages.map(({ text }) => text.split('\n')[0])).toEqual([
    'scout finished "New orders"',
    'scout failed at "Supplier list"',
  ]);
  // The project's notifyCommand writes this file, and has had the failure already.
  expect(existsSync(box.path('heard.jsonl'))).toBe(false);
  expect(box.model.requests).toEqual([]);
});
