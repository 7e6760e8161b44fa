import { appendFileSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { api } from '../../src/serve/api.ts';
import { deliverablesIn, eventually, sandbox } from '../support/sandbox.ts';
import { steps, writeFile } from '../support/scripted-model.ts';
import { serve } from './served.ts';

async function afterOneRun(note = '# Note') {
  const script = steps(({ prompt }) => ({ calls: [writeFile(`${deliverablesIn(prompt)}/note.md`, note)] }), note);
  const box = await sandbox({ script });
  await box.hire('writer');
  const taskId = await box.plan('writer');
  await box.tick();
  const [runId] = (await box.task(taskId)).runs;
  /** One address for each route but the stream of events. */
  const everyAddress = api.routes
    .map(({ path }) => path.replace(':agent', 'writer').replace('runs/:id', `runs/${runId}`).replace(':id', taskId))
    .map((path) =>
      path.replace(/(deliverable|file)$/, `$&?path=${taskId}/note.md`).replace(/search$/, '$&?query=found'),
    )
    .filter((path) => path !== '/api/events');
  return { box, taskId, runId, everyAddress };
}

test("the routes answer with the operations' results, and change nothing", async () => {
  const { box, taskId, runId, everyAddress } = await afterOneRun();
  const before = box.snapshot();
  const { ask, get } = await serve(box);
  for (const path of everyAddress) expect((await ask(path)).status, path).toBe(200);
  expect(await get('/api/agents')).toEqual(await box.aweek.summary.team());
  expect(await get('/api/calendar?agent=writer')).toEqual(await box.aweek.calendar.week({ agent: 'writer' }));
  expect((await get('/api/runs?limit=1')).runs).toMatchObject([{ id: runId, outcome: 'completed' }]);
  const { deliverables } = await get('/api/deliverables');
  expect(deliverables).toMatchObject([{ agent: 'writer', path: `${taskId}/note.md`, taskTitle: 'Write', size: 6 }]);
  const byFile = await get(`/api/agents/writer/deliverable?path=${deliverables[0].file}`);
  expect(byFile).toMatchObject({ kind: 'text', text: '# Note', truncated: false });

  const imported = `.aweek/agents/writer/artifacts/${taskId}_session-1700000000000`;
  box.write(`${imported}/old.md`, 'From aweek 0.2');
  box.write('.aweek/agents/writer/artifacts/loose.md', 'Of no task');
  const ofTask = (await box.aweek.deliverables.list({ taskId })).deliverables;
  expect(ofTask).toMatchObject([{ name: 'old.md', taskId }, { name: 'note.md' }]);
  for (const path of [imported, '.aweek/agents/writer/artifacts/loose.md']) rmSync(box.path(path), { recursive: true });

  const refusals = {
    '/api/agents/nobody': [404, 'EUNKNOWN_AGENT'],
    '/api/agents/..%2Fwriter': [400, 'EINVALID_INPUT'],
    '/api/tasks/task-0': [404, 'EUNKNOWN_TASK'],
    '/api/calendar?week=2027-W99': [400, 'EINVALID_INPUT'],
    '/api/runs?limit=many': [400, 'EINVALID_INPUT'],
    '/api/runs?agnet=writer': [400, 'EINVALID_INPUT'],
  };
  for (const [path, [status, code]] of Object.entries(refusals))
    expect(await ask(path), path).toMatchObject({ status, json: { error: { code } } });
  expect(box.snapshot()).toEqual(before);
});

test('a broken agent file is named, and the rest of the team still shows', async () => {
  const box = await sandbox();
  await box.hire('writer');
  box.write('.aweek/agents/broken.json', '{');
  const { get, ask } = await serve(box);
  expect(await get('/api/agents')).toMatchObject({
    agents: [{ slug: 'writer' }],
    issues: [{ file: box.path('.aweek/agents/broken.json') }],
  });
  for (const path of ['calendar', 'runs', 'deliverables', 'inbox'])
    expect((await ask(`/api/${path}`)).status).toBe(200);
});

test('no path or link leads outside the deliverables, and no deliverable is served as a page', async () => {
  const box = await sandbox();
  await box.hire('writer');
  await box.hire('linked');
  const folder = '.aweek/agents/writer/artifacts';
  box.write('private/diary.txt', 'Dear diary');
  box.write(`${folder}-more/diary.txt`, 'Dear diary');
  box.write(`${folder}/page.html`, '<script>alert(1)</script>');
  box.write(`${folder}/logo.svg`, '<svg onload="alert(1)"/>');
  box.write(`${folder}/図 é.PNG`, Buffer.from([1, 2, 3]));
  box.write(`${folder}/data.bin`, Buffer.from([1, 0, 1]));
  symlinkSync(box.path('private/diary.txt'), box.path(`${folder}/file-link`));
  symlinkSync(box.path('private'), box.path(`${folder}/folder-link`));
  symlinkSync('loop', box.path(`${folder}/loop`));
  mkdirSync(box.path('.aweek/agents/linked'), { recursive: true });
  symlinkSync(box.path('private'), box.path('.aweek/agents/linked/artifacts'));
  const { ask, get } = await serve(box);
  const read = (path: string, agent = 'writer') =>
    ask(`/api/agents/${agent}/deliverable?${new URLSearchParams({ path })}`);

  const outside = ['../plan.md', '../artifacts-more/diary.txt', box.path('private/diary.txt'), `${folder}/../plan.md`];
  for (const path of [...outside, 'file-link', 'folder-link/diary.txt', 'loop', '.', 'a\0b'])
    expect(await read(path), path).toMatchObject({ status: 404, json: { error: { code: 'EUNKNOWN_DELIVERABLE' } } });
  expect((await read('diary.txt', 'linked')).status).toBe(404);
  expect((await get('/api/search?query=diary')).matches).toEqual([]);
  const listed = (await get('/api/deliverables')).deliverables.map(({ name }) => name);
  expect(listed.sort()).toEqual(['data.bin', 'logo.svg', 'page.html', '図 é.PNG']);

  for (const path of ['page.html', 'logo.svg'])
    expect(await read(path)).toMatchObject({ headers: { 'content-type': 'application/json' }, json: { kind: 'text' } });
  expect((await read('図 é.PNG')).json).toMatchObject({ kind: 'image', dataUrl: 'data:image/png;base64,AQID' });
  expect((await read('data.bin')).json.kind).toBe('binary');
});

test('no secret is served, even one that was written down before it was known to be one', async () => {
  const secrets = [
    'agent-key-123456',
    'xoxb-1234-abcdefgh',
    'signing-secret-789',
    'the-dashboard-token',
    'sk-the-owners-own-key',
  ];
  const { box, taskId, everyAddress } = await afterOneRun(`Found ${secrets.join(' and ')}`);
  box.write('.aweek/agents/writer/.env', `SERVICE_KEY=${secrets[0]}\nTZ=Europe/Berlin\n`);
  await box.aweek.plan.writeStrategy({ agent: 'writer', text: secrets.join('\n') });
  await box.aweek.config.edit({ key: 'notifyCommand', value: 'true --key=hook-key-42', confirmed: true });
  await box.aweek.config.edit({ key: 'pingUrl', value: 'http://127.0.0.1/ping-key-42', confirmed: true });
  const env = { SLACK_SIGNING_SECRET: secrets[2], AWEEK_SERVE_TOKEN: secrets[3], OPENAI_API_KEY: secrets[4] };
  const { ask } = await serve(box, [], env);
  const asOwner = (path: string) => ask(path, { headers: { Authorization: `Bearer ${secrets[3]}` } });
  for (const path of everyAddress) {
    const { status, body } = await asOwner(path);
    expect(status, path).toBe(200);
    for (const secret of [...secrets, 'hook-key-42', 'ping-key-42']) expect(body, path).not.toContain(secret);
  }
  box.write('.aweek/agents/writer/plan.md', `A line\n${secrets[1]}`);
  await eventually(async () => (await asOwner('/api/agents/writer/strategy')).json.text === 'A line\n[secret]');
  const { json } = await asOwner(`/api/agents/writer/deliverable?path=${taskId}/note.md`);
  expect(json.text).toBe(`Found ${secrets.map(() => '[secret]').join(' and ')}`);
  expect((await asOwner('/api/agents')).json.timeZone).toBe('Europe/Berlin');
});

test('every kind of change is announced and then served, without waiting for the clock', async () => {
  // The regular refresh would show any change in the end, so it is switched off.
  const box = await sandbox({ setUp: false });
  box.write('no-intervals.cjs', 'globalThis.setInterval = () => setTimeout(() => {}, 0);');
  const { listen, ask } = await serve(box, [], { NODE_OPTIONS: '--require ./no-intervals.cjs' });
  const events = await listen();
  async function shows(path: string, text: string, change: () => unknown) {
    expect((await ask(path)).body).not.toContain(text);
    events.length = 0;
    await change();
    await eventually(async () => events.includes('change') && (await ask(path)).body.includes(text));
  }
  await shows('/api/agents', '"agents":[]', () => box.aweek.setup.init({ timeZone: 'UTC', runner: 'claude' }));
  await shows('/api/agents', 'The writer', () => box.hire('writer'));
  await shows('/api/agents', 'Edited', () =>
    box.write('.claude/agents/writer.md', '---\ndescription: Edited\n---\nHi'),
  );
  await shows('/api/agents/writer/strategy', 'By hand', () => box.write('.aweek/agents/writer/plan.md', 'By hand'));
  await shows('/api/calendar', 'Fresh', () => box.plan('writer', { title: 'Fresh', runAt: box.inMinutes(0) }));
  await shows('/api/calendar', 'Second', () => box.plan('writer', { title: 'Second', runAt: undefined }));
  await shows('/api/runs', '"outcome":"completed"', () => box.tick());
  await shows('/api/usage', '"runs":3', () => box.plan('writer').then(box.tick));
  await shows('/api/forecasts', '"limit":777', () =>
    box.aweek.manage.topUp({ agent: 'writer', weeklyTokenLimit: 777, confirmed: true }),
  );
  await shows('/api/agents', 'ENOT_SET_UP', () => rmSync(box.path('.aweek'), { recursive: true }));
  await shows('/api/agents', 'Asia/Tokyo', () => box.aweek.setup.init({ timeZone: 'Asia/Tokyo', runner: 'claude' }));
});

test('a 50 MB transcript is served a window at a time, and what is added to it follows', async () => {
  const { box, runId } = await afterOneRun();
  const file = box.path(`.aweek/agents/writer/transcripts/${runId}.jsonl`);
  const line = (text: string) => `${JSON.stringify({ at: '2026-12-21T09:00:00Z', type: 'text', text })}\n`;
  appendFileSync(file, line('word '.repeat(2000)).repeat(5000) + line('The end'));
  const { ask, get, listen } = await serve(box);
  const events = await listen();

  const { body, json: last } = await ask(`/api/runs/${runId}`);
  expect(last.size).toBeGreaterThan(50e6);
  expect(body.length).toBeLessThan(600_000);
  expect(last.entries.at(-1).text).toBe('The end');
  expect((await get(`/api/runs/${runId}?before=${last.start}`)).end).toBe(last.start);
  expect((await get(`/api/runs/${runId}?from=0`)).entries[0].type).toBe('prompt');

  appendFileSync(file, line('One more'));
  await eventually(() => events.includes('transcript'));
  expect((await get(`/api/runs/${runId}?from=${last.end}`)).entries).toMatchObject([{ text: 'One more' }]);
});
