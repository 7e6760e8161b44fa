// test/fixtures/format-1-results is a project with results, revisions, a reviewer, decisions on single calls, a pipeline
// and time off. scripts/make-fixture.ts made it. Never change it: every later version must pass with it.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { deliverablesIn, sandbox } from './support/sandbox.ts';
import { bash, report, reportsDone, steps, writeFile } from './support/scripted-model.ts';

const FIXTURE = join(import.meta.dirname, 'fixtures/format-1-results');
/** Its folders are stored without their dots, so that no tool takes them for this repository's own. */
const PLACES = { aweek: 'project/.aweek', claude: 'project/.claude', conversations: 'home/.stand-in' };

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => statSync(join(folder, name)).isFile());

async function openFixture() {
  const box = await sandbox({ setUp: false, now: '2027-05-05T10:00+02:00', script: reportsDone });
  const git = (args: string[], input?: Buffer) =>
    execFileSync('git', args, { cwd: box.dir, env: box.env, input, encoding: 'utf8', stdio: 'pipe' });
  git(['init', '--initial-branch', 'main']);
  git(['fast-import'], readFileSync(join(FIXTURE, 'repository.txt')));
  git(['reset', '--hard']);
  for (const [folder, place] of Object.entries(PLACES)) {
    for (const name of filesIn(join(FIXTURE, folder))) {
      const text = readFileSync(join(FIXTURE, folder, name), 'utf8').replaceAll('{{root}}', box.root);
      const path = join(box.root, place, name);
      mkdirSync(dirname(path), { recursive: true });
      if (name.endsWith('.link')) symlinkSync(text, path.slice(0, -'.link'.length));
      else writeFileSync(path, text);
    }
  }
  box.write('.aweek/.gitignore', '*\n');
  const calendar = async () => (await box.aweek.calendar.week()).tasks;
  const stored = Object.fromEntries(
    (await calendar()).filter(({ runs }) => runs.length > 0).map((task) => [task.title, task]),
  );
  const id = (title: string): string => stored[title].id;
  return { box, git, calendar, stored, id };
}

test('it holds no path of the machine that made it', () => {
  const local = /(?<![\w}.])\/(tmp|var|private|home|Users|root|usr)\//;
  const files = filesIn(FIXTURE).map((name) => join(FIXTURE, name));
  expect(files.length).toBeGreaterThan(0);
  expect(files.filter((file) => local.test(readFileSync(file, 'utf8')))).toEqual([]);
});

test('a project with results, decisions, a pipeline and time off opens whole', async () => {
  const { box, stored, id } = await openFixture();
  const { aweek } = box;
  const before = box.snapshot('.aweek');
  expect(await aweek.summary.team()).toMatchObject({ issues: [], away: { until: '2027-05-06T07:00:00.000Z' } });
  expect((await aweek.summary.agent({ agent: 'scout' })).settings.pause).toMatchObject({
    reason: 'Holiday',
    until: '2027-05-07T06:00:00.000Z',
  });
  expect((await aweek.summary.agent({ agent: 'writer' })).workingHours).toBe('mon-fri 09:00-17:00');

  const { results } = await aweek.results.list();
  expect(Object.fromEntries(results.map(({ title, state }) => [title, state]))).toMatchObject({
    'Price page': 'accepted',
    'Jobs page': 'discarded',
    'Contact page': 'ready',
    Advert: 'ready',
    Notice: 'revising',
  });
  const diffOf = async (version?: number) =>
    (await aweek.results.show({ id: id('Contact page'), version, peek: true })).change.diff;
  expect([await diffOf(1), await diffOf()]).toEqual([
    expect.stringContaining('+This is version 1 of Contact page.'),
    expect.stringContaining('+This is version 2 of Contact page.'),
  ]);
  expect(JSON.stringify((await aweek.results.show({ id: id('Advert'), version: 1 })).files)).toContain('version 1 of');
  expect(stored).toMatchObject({
    'Jobs page': { ruling: { note: 'We are not hiring.' } },
    Advert: {
      revisions: [{ reviewer: 'editor', text: 'Name the price.' }],
      opinion: { reviewer: 'editor', verdict: 'approved', text: 'It reads well.' },
    },
    'Wipe the list': { decisions: [{ answer: 'denied', reason: 'Keep the list.' }] },
    'Send the letter': { status: 'pending', decisions: [{ answer: 'once' }] },
    Letter: { status: 'completed', after: [id('Research')] },
  });
  expect(box.read(`.aweek/latest/${stored.Letter.routineId}/letter.md`)).toBe('This is version 1 of Letter.\n');
  expect((await aweek.inbox.list()).items.map(({ kind, taskId }) => [kind, taskId])).toEqual([
    ['approval', id('Send the reminder')],
    ['change', id('Contact page')],
  ]);
  expect((await aweek.doctor.check()).checks.filter(({ status }) => status === 'fail')).toEqual([]);
  expect(box.snapshot('.aweek')).toEqual(before);
});

test('its open change is merged, and its discarded one comes back', async () => {
  const { box, git, id } = await openFixture();
  await box.aweek.results.accept({ id: id('Contact page'), confirmed: true });
  expect(git(['show', 'main:contact-page.md'])).toBe('This is version 2 of Contact page.\n');
  await box.aweek.results.restore({ id: id('Jobs page') });
  expect(await box.aweek.results.show({ id: id('Jobs page') })).toMatchObject({
    state: 'ready',
    change: { diff: expect.stringContaining('+This is version 1 of Jobs page.') },
  });
});

test('its work waits until the owner is back, and then its approvals, its revision and its pipeline go on', async () => {
  const { box, calendar, id } = await openFixture();
  await box.tick();
  expect(box.model.requests).toEqual([]);

  box.model.script = (request) => {
    const [first] = request.prompts;
    const call = first.includes('Task: Send')
      ? bash('sh send.sh')
      : writeFile(join(deliverablesIn(first), 'new.md'), 'New');
    return steps(call, report('done', 'There is news of oolong.'), 'Done.')(request);
  };
  const lastRequest = (title: string) =>
    box.model.requests.findLast(({ prompts }) => prompts[0].includes(`Task: ${title}`));
  box.moveClock('2027-05-06T09:01+02:00');
  await box.tick();
  expect(box.read('sent.log')).toBe('sent\n');
  expect(lastRequest('Notice').prompts).toEqual([expect.any(String), expect.stringContaining('Make it shorter.')]);

  await box.aweek.tasks.allow({ id: id('Send the reminder'), confirmed: true });
  box.moveClock('2027-05-07T09:01+02:00');
  await box.tick();
  expect(box.read('sent.log')).toBe('sent\nsent\n');
  expect(lastRequest('Letter').prompt).toContain('There is news of oolong.');
  expect((await calendar()).filter(({ status }) => status !== 'completed')).toEqual([]);
});
