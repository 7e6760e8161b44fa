import { existsSync, rmSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { closeUsage } from '../../src/store/records/usage.ts';
import { history, ZONE } from './history.ts';

type Box = Awaited<ReturnType<typeof history>>;
const titles = async (box: Box) => (await box.notifications()).map(({ title }) => title).sort();

describe('reviews', () => {
  test('count what was planned, done and spent, and say why the rest was not done', async () => {
    const box = await history();
    await box.hire('scout');
    box.past({ at: '2027-02-24T09:00Z', tokens: 2000 });
    const task = { title: 'Later', prompt: 'Later.', runAt: '2027-03-07T20:00' };
    await box.plan('writer', task);
    await box.aweek.plan.adjust({ agent: 'scout', changes: [{ op: 'add', task }] });
    const sales = { objectiveId: 'sales' };
    const done = box.past({
      at: '2027-02-28T23:30Z',
      task: { ...sales, title: 'Report', verified: true },
      run: { summary: 'Up 4%.\n![x](http://localhost/x) <b>', files: ['report.md'] },
    }).task;
    const ended = (status: string, cause: string, reason: string, more = {}) =>
      box.past({ at: '2027-03-02T09:00Z', task: { title: cause, status, cause, reason, ...more } as never }).task.id;
    const failed = ended('failed', 'timeout', 'It timed out.', sales);
    ended('skipped', 'missed', 'It was late.');
    ended('skipped', 'gate-closed', 'Nothing to do.');
    const refused = ended('blocked', 'permission', 'It was refused.');
    const asks = ended('blocked', 'question', 'It asks.', { questions: [{ question: 'Which year?' }] });
    box.past({ at: '2027-03-03T09:00Z', tokens: 500 }, 'scout');
    box.past({ at: '2027-03-07T23:30Z', tokens: 99_000 });
    await box.aweek.memory.feedback({ id: done.id, text: 'Shorter, please' });

    const before = box.snapshot();
    const team = await box.aweek.reviews.weekly();
    const own = await box.aweek.reviews.weekly({ agent: 'writer' });
    expect(team.figures).toMatchObject({ planned: 7, completed: 2, runs: 7, tokens: 6500 });
    expect(team.drafts).toMatchObject([{ agent: 'scout', week: '2027-W09', tasks: 1 }]);
    expect(own.markdown.split('\n').filter(Boolean)).toEqual([
      '# Review of 2027-W09',
      '## writer',
      '1 of 6 tasks done (1 verified), 1 failed, 1 skipped, 2 blocked, 1 open. 6 runs spent 6k tokens ($0.06). The forecast was about 2k tokens (about $0.02).',
      '### Open questions',
      `- “Which year?” \`aweek answer ${asks}\``,
      '### Not done',
      '- Later: pending.',
      `- timeout: failed. It timed out. \`aweek retry ${failed}\``,
      expect.stringMatching(/^- missed: skipped\. It was late\./),
      `- permission: blocked. It was refused. \`aweek why ${refused}\``,
      '### Done',
      '- Report (verified): “Up 4%. !\\[x\\](http://localhost/x) \\<b\\>”',
      '### Objectives',
      '- sales: 1 of 2 done',
      '### Deliverables',
      '- report.md',
      '### Feedback from the owner',
      '- Report: Shorter, please',
    ]);
    const day = async (date: string) => (await box.aweek.reviews.daily({ date })).figures;
    expect(await day('2027-03-01')).toMatchObject({ planned: 1, verified: 1, tokens: 1000 });
    expect(await day('2027-02-28')).toMatchObject({ planned: 0, runs: 0 });
    await expect(day('2027-02-30')).rejects.toThrow('not on the calendar');
    expect(box.snapshot()).toEqual(before);
  });

  test('are sent once, at their time or after sleep, and never for a quiet day', async () => {
    const box = await history({ config: { digestTime: '07:00' } });
    expect(await box.choresAt('2027-03-01T09:00+01:00')).toBe(Date.parse('2027-03-02T07:00+01:00'));
    box.past({ at: '2027-03-01T12:00Z', task: { status: 'failed', reason: 'The source is gone.' } });
    await box.choresAt('2027-03-02T06:59+01:00');
    expect(await titles(box)).toEqual([]);
    await box.choresAt('2027-03-02T07:00+01:00');
    expect(await box.notifications()).toMatchObject([
      {
        kind: 'digest',
        body: 'writer: 0 of 1 task done, 1 failed. 1 run spent 1k tokens ($0.01).\n- Write: failed. The source is gone.',
        mend: 'aweek review --day 2027-03-01',
      },
    ]);
    await box.choresAt('2027-03-03T07:00+01:00');
    box.past({ at: '2027-03-04T12:00Z' });
    await box.choresAt('2027-03-10T12:00+01:00');
    const sent = ['Digest of 2027-03-01', 'Digest of 2027-03-04', 'Review of 2027-W09'];
    expect(await titles(box)).toEqual(sent);
    expect(box.read('.aweek/agents/writer/reviews/2027-W09.md')).toContain('1 of 2 tasks done');

    rmSync(box.path('.aweek/heartbeat/chores.json'));
    await box.choresAt('2027-03-10T12:10+01:00');
    await box.choresAt('2027-03-15T12:00+01:00');
    expect(await titles(box)).toEqual(sent);
  });

  test("say why work was missed in the machine's sleep, and count no routine whose gate never opened", async () => {
    const box = await history();
    await box.aweek.routines.add({ agent: 'writer', title: 'Watch', prompt: 'Watch.', every: '12h', gate: 'false' });
    await box.plan('writer', { runAt: '2027-03-06T09:00' });
    await box.choresAt('2027-03-08T09:00+01:00');
    expect(box.read('.aweek/reviews/2027-W09.md')).toMatch(/0 of 1 task done, 1 skipped.*Write: skipped.*2 days late/s);
  });

  test('with digestTime off are filed and not sent, and an unapproved week is still a reminder', async () => {
    const box = await history();
    box.past({ at: '2027-03-02T12:00Z' });
    const task = { title: 'Next', prompt: 'Next.', week: '2027-W10' };
    await box.aweek.plan.adjust({ agent: 'writer', changes: [{ op: 'add', task }] });
    await box.choresAt('2027-03-07T12:00+01:00');
    expect(await titles(box)).toEqual([]);
    await box.choresAt('2027-03-08T07:00+01:00');
    await box.choresAt('2027-03-09T07:00+01:00');
    expect(await box.notifications()).toMatchObject([
      { kind: 'draft', agent: 'writer', mend: 'aweek plan approve writer --week 2027-W10' },
    ]);
    expect(box.read('.aweek/reviews/2027-W09.md')).toContain('Waiting for your approval');
  });

  test('cost a tick with nothing due one read beside the settings', async () => {
    const box = await history({ config: { digestTime: '07:00', planningTime: 'fri 16:00' } });
    await box.choresAt('2027-03-02T09:00+01:00');
    const spies = [vi.spyOn(box.project, 'list'), vi.spyOn(box.project, 'transact')];
    const read = vi.spyOn(box.project, 'read');
    await box.choresAt('2027-03-02T23:00+01:00');
    expect(read.mock.calls.map(([path]) => path)).toEqual(['config.json', 'heartbeat/chores.json']);
    for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  });
});

describe('usage', () => {
  async function spent() {
    const box = await history();
    await box.hire('scout');
    box.past({ at: '2027-02-21T22:30Z', tokens: 100 });
    box.past({ at: '2027-02-21T23:30Z', tokens: 200, model: 'opus', task: { source: 'routine' } });
    box.past({ at: '2027-02-26T15:00Z', tokens: 400, run: { plansWeek: '2027-W09' } });
    box.past({ at: '2027-03-01T06:00Z', tokens: 800, task: { source: 'inbox' } }, 'scout');
    const by = async (dimension: 'agent' | 'model' | 'source' | 'week', more = {}) => {
      const { rows } = await box.aweek.usage.breakdown({ by: [dimension], ...more });
      return Object.fromEntries(rows.map((row) => [row[dimension], row.tokens]));
    };
    return { box, by };
  }

  test('breaks spend down by agent, model, source and local week', async () => {
    const { box, by } = await spent();
    expect(await by('agent')).toEqual({ scout: 800, writer: 700 });
    expect(await by('model')).toEqual({ opus: 200, sonnet: 1300 });
    expect(await by('source')).toEqual({ inbox: 800, plan: 100, planning: 400, routine: 200 });
    expect(await by('week')).toEqual({ '2027-W07': 100, '2027-W08': 600, '2027-W09': 800 });
    expect(await by('model', { agent: 'writer', from: '2027-w8', to: '2027-W08' })).toEqual({ opus: 200, sonnet: 400 });
    expect((await box.aweek.usage.breakdown()).total).toMatchObject({ runs: 4, tokens: 1500, costUsd: 0.015 });
    await expect(by('week', { from: '2027-W09', to: '2027-W08' })).rejects.toThrow('comes after');
    expect((await box.cli(['usage'])).stdout).toMatch(
      /^Agent +Runs +Tokens +Cost\nscout +1 +800 +\$0\.01\n.*\nModel .*\nSource .*\nWeek .*Total on record: 1\.5k tokens/s,
    );
  });

  test('reads closed days from a cache that a new zone, an earlier day or damage sets aside', async () => {
    const { box, by } = await spent();
    const cache = '.aweek/agents/writer/cache/usage.json';
    const expected = await by('week');
    expect(existsSync(box.path(cache))).toBe(false);
    closeUsage(box.project, 'writer', ZONE, Date.now());
    const day = '.aweek/agents/writer/runs/2027-02-21.json';
    const sound = box.read(day);
    box.write(day, 'never opened');
    expect(await by('week')).toEqual(expected);
    box.write(day, sound);

    await box.aweek.config.edit({ key: 'timeZone', value: 'UTC', confirmed: true });
    expect(await by('week')).toMatchObject({ '2027-W07': 300 });
    await box.aweek.config.edit({ key: 'timeZone', value: ZONE, confirmed: true });
    box.past({ at: '2027-02-16T12:00Z', tokens: 5 });
    expect(await by('week')).toEqual({ ...expected, '2027-W07': 105 });
    box.write(cache, '{');
    expect(await by('agent')).toEqual({ scout: 800, writer: 705 });
  });

  test('exports CSV in which text stays text', async () => {
    const box = await history();
    await box.hire('may-1');
    for (const model of ['=1+1', '@sum', ' -2', '1e5', 'a,"b"\nc', 'modèle;模型'])
      box.past({ at: '2027-03-01T06:00Z', model }, 'may-1');
    const figures = '1,1000,1000,0,0,0,0,0.01,false';
    expect((await box.cli(['usage', '--csv', '--by', 'agent,model'])).stdout.split('\r\n')).toEqual([
      'agent,model,runs,tokens,input,output,reasoning,cacheWrite,cacheRead,costUsd,estimated',
      ...["' -2", "'1e5", "'=1+1", "'@sum", '"a,""b""\nc"', '"modèle;模型"'].map((cell) => `'may-1,${cell},${figures}`),
      '',
    ]);
  });
});
