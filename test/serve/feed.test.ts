import { expect, test } from 'vitest';
import { DAY } from '../../src/core/time/instant.ts';
import { sandbox } from '../support/sandbox.ts';
import { serve, tinyBuild } from './served.ts';

const FEED = '/api/calendar.ics';
const MINUTES_A_DAY = DAY / 60_000;

const unfolded = (ics: string) => ics.replaceAll('\r\n ', '');
const titlesIn = (ics: string) => ics.match(/(?<=^SUMMARY:).*/gm);

function sequenceIn(ics: string, id: string): number {
  const event = unfolded(ics)
    .split('BEGIN:VEVENT')
    .find((each) => each.includes(`UID:${id}@aweek`));
  return Number(/^SEQUENCE:(\d+)/m.exec(event ?? '')?.[1]);
}

test('the feed opens with the token in its address, masks secrets, writes nothing and never loses events', async () => {
  const box = await sandbox();
  await box.hire('writer');
  await box.hire('scout');
  // It is longer than a line of iCalendar, and holds characters that the format escapes.
  const secret = `k3y;${'x7,'.repeat(30)}end`;
  await box.plan('writer', { title: 'Soon', prompt: `Log in with ${secret}.`, runAt: box.inMinutes(60) });
  await box.plan('scout', { title: 'Within a month', runAt: box.inMinutes(30 * MINUTES_A_DAY) });
  await box.plan('scout', { title: 'Far off', runAt: box.inMinutes(70 * MINUTES_A_DAY) });
  const token = 'a+token+of+some+length';
  const { ask } = await serve(box, tinyBuild(box), { AWEEK_SERVE_TOKEN: token, SHOP_API_KEY: secret });
  const before = box.snapshot('.aweek/agents');

  for (const query of ['', '?token=wrong']) expect((await ask(FEED + query)).status).toBe(401);
  const { status, headers, body } = await ask(`${FEED}?token=${token}`);
  expect([status, headers['content-type'], headers['set-cookie']]).toEqual([
    200,
    'text/calendar; charset=utf-8',
    undefined,
  ]);
  expect(titlesIn(body).map((title) => title.replace(' (draft)', ''))).toEqual([
    'writer: Soon',
    'scout: Within a month',
  ]);
  expect(unfolded(body)).toContain('Log in with [secret].');
  expect(titlesIn((await ask(`${FEED}?token=${token}&agent=scout`)).body)).toHaveLength(1);
  expect((await ask(`${FEED}?token=${token}&agent=nobody`)).status).toBe(404);
  expect((await ask(`${FEED}?token=${token}&agnet=scout`)).status).toBe(400);
  expect(box.snapshot('.aweek/agents')).toEqual(before);

  box.write('.aweek/agents/scout.json', '{"cut');
  expect(await ask(`${FEED}?token=${token}`)).toMatchObject({ status: 409, json: { error: { code: 'EBAD_FILE' } } });
});

test("SEQUENCE rises with each change to a task, across a restart, and is the same in the CLI's export", async () => {
  const box = await sandbox();
  await box.hire('writer');
  const id = await box.plan('writer', { runAt: box.inMinutes(60) });
  const { routine } = await box.aweek.routines.add({
    agent: 'writer',
    title: 'Tidy',
    prompt: 'Tidy up.',
    cron: '0 9 * * 1',
  });
  let server = await serve(box, tinyBuild(box));
  const fetchFeed = async () => (await server.ask(FEED)).body;
  const edit = (set: object) => box.aweek.plan.adjust({ agent: 'writer', changes: [{ op: 'update', id, set }] });

  let last = sequenceIn(await fetchFeed(), id);
  async function expectRise() {
    const next = sequenceIn(await fetchFeed(), id);
    expect(next).toBeGreaterThan(last);
    last = next;
  }
  await edit({ title: 'Rewrite' });
  await expectRise();
  await edit({ runAt: box.inMinutes(8 * MINUTES_A_DAY) });
  await expectRise();

  const occurrence =
    unfolded(await fetchFeed())
      .match(/(?<=^UID:)routine-.*(?=@aweek)/gm)
      ?.at(-1) ?? '';
  const planned = sequenceIn(await fetchFeed(), occurrence);
  await box.aweek.routines.edit({ id: routine.id, set: { title: 'Sweep' } });
  expect(sequenceIn(await fetchFeed(), occurrence)).toBeGreaterThan(planned);

  server.child.kill('SIGKILL');
  await server.done;
  server = await serve(box, tinyBuild(box));
  expect(sequenceIn(await fetchFeed(), id)).toBe(last);
  await edit({ title: 'Write again' });
  await expectRise();
  expect(sequenceIn((await box.cli(['calendar', '--ics'])).stdout, id)).toBe(last);
});
