// The one rule for secrets, from a run to each place where its text is kept or shown.
import { expect, test } from 'vitest';
import { serve } from './serve/served.ts';
import { deliverablesIn, eventually, sandbox } from './support/sandbox.ts';
import { aweekTool, report, steps, writeFile } from './support/scripted-model.ts';

const KEY = 'zq81-7c41be09f3d2a65588e1c7b04d';
const ENV = '.aweek/agents/writer/.env';

async function afterWriting(env: string | Buffer, name: string, text: string, task = {}) {
  const write = ({ prompt }) => ({ calls: [writeFile(`${deliverablesIn(prompt)}/${name}`, text)] });
  const box = await sandbox({ script: steps(write, report('done', text), 'Done.') });
  for (const agent of ['writer', 'other']) await box.hire(agent);
  box.write(ENV, env);
  const id = await box.plan('writer', task);
  await box.tick();
  const [run] = (await box.aweek.tasks.show({ id })).runs;
  return { box, id, run };
}

test("ordinary values are left alone on disk, and an address's password is not", async () => {
  const env = 'NODE_ENV=production\nMODEL=claude-sonnet-4-5\nDATABASE_URL=postgres://app:sunshine@db/app\n';
  const plain = 'A reproduction in production, by claude-sonnet-4-5.';
  const { box, run } = await afterWriting(env, 'production-notes.md', `${plain} It is sunshine.`);
  expect(run.files).toEqual([expect.stringMatching(/\/production-notes\.md$/)]);
  expect([box.read(run.files[0]), run.summary]).toEqual(Array(2).fill(`${plain} It is [secret].`));
});

test.each(['', ' # secret'])("the API keeps aweek's own fields whole when a .env repeats them%s", async (mark) => {
  const { box, id, run } = await afterWriting('', 'note.md', 'Hello');
  const values = [run.startedAt.slice(0, 10), 'completed', (await box.task(id)).week, 'Europe/Berlin', 'medium'];
  box.write(ENV, values.map((value, at) => `SETTING_${at}=${value}${mark}\n`).join(''));
  const { get } = await serve(box);
  const { calendar, runs, summary } = box.aweek;
  expect(await get('/api/calendar')).toEqual(await calendar.week());
  expect(await get('/api/runs')).toEqual(await runs.list());
  const { agents, week, timeZone } = await summary.team();
  expect(await get('/api/agents')).toMatchObject({ agents, week, timeZone });
});

test('a key stays masked when its file has a bad line or is not UTF-8, or its agent is damaged', async () => {
  const { box } = await afterWriting('', 'note.md', `The key is ${KEY}`);
  const line = `API_KEY=${KEY}\n`;
  box.write('.aweek/agents/other.json', '{');
  for (const [agent, env] of [
    ['writer', `${line}not a variable`],
    ['writer', Buffer.from(`# Café\n${line}`, 'latin1')],
    ['writer', Buffer.from(`\uFEFF${line}`, 'utf16le')],
    ['other', line],
  ] as const) {
    box.write(ENV, '');
    box.write(`.aweek/agents/${agent}/.env`, env);
    const { stdout } = await box.cli(['search', 'key', '--agent', 'writer']);
    expect(stdout).toContain('The key is [secret]');
    expect(stdout).not.toContain(KEY);
  }
});

test('no part of a key shows where a title, an excerpt or a passage is cut', async () => {
  const { box } = await afterWriting('', 'passages.md', `${'x'.repeat(960)},before,${`${KEY},`.repeat(2)} after`);
  const prompt = `${'Call the service. '.repeat(3)}Use the key ${KEY} for it.`;
  const { task } = await box.aweek['delegate-task'].send({ to: 'writer', prompt });
  box.write('.aweek/agents/writer/artifacts/task-1/long.md', `Excerpt ${'word '.repeat(55)}${KEY} and more`);
  box.write(ENV, `API_KEY=${KEY}`);
  const { ask } = await serve(box);
  for (const path of [`tasks/${task.id}`, ...['excerpt', 'before', 'after'].map((word) => `search?query=${word}`)]) {
    const { body } = await ask(`/api/${path}`);
    expect(body, path).toContain('[secret]');
    expect(body, path).not.toMatch(/zq81|b04d/);
  }
});

test("a key in the owner's own title does not leave in a notification", async () => {
  const script = steps(aweekTool('report', { outcome: 'failed', summary: 'No.' }), 'Over.');
  const box = await sandbox({ script, config: { notifyCommand: 'cat > part && mv part heard' } });
  await box.hire('writer');
  box.write(ENV, `API_KEY=${KEY}`);
  await box.plan('writer', { title: `Try ${KEY}` });
  await box.tick();
  await eventually(() => 'heard' in box.snapshot());
  expect(JSON.parse(box.read('heard')).title).toBe('writer failed at "Try [secret]"');
});
