import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readWeek, storedWeeks } from '../../src/store/records/tasks.ts';
import { sandbox } from '../support/sandbox.ts';
import { aweekTool, steps, writeFile } from '../support/scripted-model.ts';
import { history } from './history.ts';

const WEEK = '2027-W10';
const agent = 'writer';
const job = (title: string, runAt?: string) => ({ title, prompt: `Do ${title}.`, runAt });

type Box = Awaited<ReturnType<typeof history>>;
const planner = (box: Box) => box.inRun({ plansWeek: WEEK }).tools.planning;
const planned = async (box: Box) =>
  (await box.aweek.plan.show({ agent, week: WEEK })).tasks
    .map(({ title, draft }) => `${title}${draft ? '?' : ''}`)
    .sort();
const add = (box: Box, ...tasks: object[]) =>
  box.aweek.plan.adjust({ agent, changes: tasks.map((task) => ({ op: 'add', task })) as never });

describe('the weekly planning run', () => {
  const queued = ({ project }: Box, slug = agent) =>
    storedWeeks(project, slug)
      .flatMap((week) => readWeek(project, slug, week).tasks)
      .flatMap(({ plansWeek, status }) => (plansWeek ? `${plansWeek} ${status}` : []));
  const giveGoals = (box: Box, ...slugs: string[]) =>
    Promise.all(slugs.map((slug) => box.aweek.plan.writeStrategy({ agent: slug, text: '## Goals\n- Sell more' })));

  test('comes once at its time, not for the paused or the newly hired, and gives way to the next', async () => {
    const box = await history({ config: { planningTime: 'fri 16:00' } });
    await box.hire('resting');
    await giveGoals(box, agent, 'resting');
    await box.aweek.manage.pause({ agent: 'resting' });
    expect(await box.choresAt('2027-03-05T15:59+01:00')).toBe(Date.parse('2027-03-05T16:00+01:00'));
    expect(queued(box)).toEqual([]);
    box.setTime('2027-03-05T16:01+01:00');
    await box.hire('newcomer');
    await giveGoals(box, 'newcomer');
    await box.choresAt('2027-03-05T16:02+01:00');
    rmSync(box.path('.aweek/heartbeat/chores.json'));
    await box.choresAt('2027-03-08T09:00+01:00');
    expect([queued(box), queued(box, 'resting'), queued(box, 'newcomer')]).toEqual([['2027-W10 pending'], [], []]);

    await box.choresAt('2027-03-23T09:00+01:00');
    expect(queued(box)).toEqual(['2027-W10 skipped', '2027-W12 pending']);
    await box.choresAt('2027-04-01T09:00+02:00');
    expect(queued(box)).toEqual(['2027-W10 skipped', '2027-W12 skipped']);
  });

  test('is left out when it is off, or when the agent has drafted that week on demand', async () => {
    const box = await history();
    await giveGoals(box, agent);
    await box.choresAt('2027-03-05T17:00+01:00');
    expect(queued(box)).toEqual([]);
    await planner(box).submit({ tasks: [] });
    await box.aweek.config.edit({ key: 'planningTime', value: 'Fri 16:00', confirmed: true });
    await box.choresAt('2027-03-05T17:10+01:00');
    expect(queued(box)).toEqual(['2027-W10 completed']);
  });

  test('reaches an agent whose file was damaged, once it is fixed', async () => {
    const box = await history({ config: { planningTime: 'fri 16:00' } });
    await giveGoals(box, agent);
    const sound = box.read('.aweek/agents/writer.json');
    box.write('.aweek/agents/writer.json', '{');
    await box.choresAt('2027-03-05T16:00+01:00');
    box.write('.aweek/agents/writer.json', sound);
    await box.choresAt('2027-03-05T17:00+01:00');
    expect(queued(box)).toEqual(['2027-W10 pending']);
  });

  test('runs on demand, told of its strategy, routines and the drafts that stay, and may only read', async () => {
    const submit = aweekTool('submit_plan', { tasks: [job('Fresh')] });
    const box = await sandbox({
      script: steps(
        { calls: [writeFile('stray.md', 'x')] },
        submit,
        aweekTool('report', { outcome: 'done', summary: 'Planned.' }),
        'Bye.',
      ),
    });
    await box.hire(agent);
    await box.aweek.plan.writeStrategy({ agent, text: 'Keep the lamp lit' });
    await box.aweek.routines.add({ agent, title: 'Sweep', prompt: 'Sweep.', cron: '0 9 * * 1-5' });
    await box.cli(['plan', 'add', agent, 'Mine', '--week', 'next']);
    const { code, stdout } = await box.cli(['plan', 'draft', agent]);
    expect({ code, stdout }).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Mine.*Fresh.*aweek plan approve/s),
    });
    const { prompt, results } = box.model.requests.at(-1);
    expect(prompt).toMatch(/Keep the lamp lit.*Sweep ×5, from Mon.*Mine, any time, draft/s);
    expect(results[0].isError).toBe(true);

    box.model.script = () => 'Here is my plan, in prose.';
    expect((await box.cli(['plan', 'draft', agent])).code).toBe(1);
    expect((await box.aweek.runs.list()).runs[0]).toMatchObject({
      outcome: 'failed',
      reason: expect.stringContaining('submit_plan'),
    });
  });
});

describe('a submitted plan', () => {
  test('is refused whole when a task is out of the week, holds a command or lacks a prompt', async () => {
    const box = await history();
    const { submit } = planner(box);
    const before = box.snapshot();
    const flaws = {
      'not in what is left of 2027-W10': job('Late', '2027-03-15T00:00'),
      '"tasks[1].verify" is not a known field': { ...job('Sly'), verify: 'true' },
      '"tasks[1].prompt" is missing': { title: 'Bare' },
      'this batch adds 2': { ...job('Lost'), after: ['#3'] },
    };
    for (const [message, task] of Object.entries(flaws))
      await expect(submit({ tasks: [job('Fine'), task as never] })).rejects.toThrow(message);
    expect(box.snapshot()).toEqual(before);
    await submit({ tasks: [job('Fine')] });
    await expect(submit({ tasks: [job('Again')] })).rejects.toMatchObject({ code: 'EALREADY_SUBMITTED' });
    await expect(box.inRun().tools.planning.submit({ tasks: [] })).rejects.toMatchObject({ code: 'ENOT_PLANNING' });
  });

  test("replaces the agent's last draft, and nothing that the owner wrote, edited or approved", async () => {
    const box = await history();
    await add(box, { ...job('Approved'), week: WEEK });
    await box.aweek.plan.approve({ agent });
    const { taskIds } = await planner(box).submit({ tasks: [job('Edited'), job('Replaced')] });
    await box.aweek.plan.adjust({ agent, changes: [{ op: 'update', id: taskIds[0], set: { priority: 'high' } }] });
    await planner(box).submit({ tasks: [job('New')] });
    expect(await planned(box)).toEqual(['Approved', 'Edited?', 'New?']);
  });

  test.each([
    ['fits', 5000, undefined, undefined],
    ['may not fit', 1500, undefined, 'it may not fit the budget'],
    ['has no forecast', 5000, 'no history', 'there is no forecast'],
    ['holds a command', 5000, { verify: 'true' }, 'it holds commands'],
    ["meets the owner's draft", 5000, {}, 'the week holds other drafts'],
  ])('with autoApprove, when it %s', async (_, weeklyTokenLimit, setting, heldBecause) => {
    const box = await history();
    await box.aweek.manage.configure({ agent, autoApprove: true, weeklyTokenLimit, confirmed: true });
    if (setting !== 'no history') box.past({ at: '2027-02-24T09:00Z' });
    if (typeof setting === 'object') await add(box, { ...job('Mine'), week: WEEK, ...setting });
    await planner(box).submit({ tasks: [job('A'), job('B')] });
    expect((await planned(box)).slice(0, 2)).toEqual(heldBecause ? ['A?', 'B?'] : ['A', 'B']);
    const [{ title, body }] = await box.notifications();
    expect(heldBecause ? body : title).toContain(heldBecause ?? 'approved automatically');
  });

  test('suggests edits to plan.md as a diff, which only the owner applies', async () => {
    const box = await history();
    const text = '## Long-term goals\n- Grow\n- Rest\n\n## Notes\none\ntwo\nthree\n';
    const write = (next: string) => box.aweek.plan.writeStrategy({ agent, text: next, confirmed: true });
    await write(text);
    await planner(box).submit({ tasks: [], strategy: text.replace('Rest', 'Sell') });
    await box.aweek.plan.approve({ agent });
    expect((await box.aweek.plan.readStrategy({ agent })).text).toBe(text);
    expect((await box.aweek.plan.show({ agent, week: WEEK })).proposal.strategyDiff).toMatch(
      /^--- plan\.md\n\+\+\+ plan\.md\n@@.*\n-- Rest\n\+- Sell\n/s,
    );

    await write(text.replace('Rest', 'Sleep'));
    await expect(box.aweek.planning.applyEdits({ agent })).rejects.toMatchObject({ code: 'ESTALE_EDITS' });
    await write(`${text}four`);
    await expect(box.aweek.planning.applyEdits({ agent })).rejects.toThrow('drops from the goals of writer: "Rest"');
    expect((await box.cli(['plan', 'apply-edits', agent, '--yes'])).stdout).toContain('+- Sell');
    expect((await box.aweek.plan.readStrategy({ agent })).text).toBe(`${text.replace('Rest', 'Sell')}four\n`);
    await expect(box.aweek.planning.applyEdits({ agent })).rejects.toMatchObject({ code: 'ENO_EDITS' });
  });
});

describe('a forecast', () => {
  const forecast = async (box: Box, week = WEEK) => (await box.aweek.plan.show({ agent, week })).forecast;

  test('says when there is no history, and else gives a range and the day on which the budget runs out', async () => {
    const box = await history();
    await box.aweek.manage.configure({ agent, weeklyTokenLimit: 50_000 });
    await add(box, ...[8, 9, 10, 11].map((day) => job('Job', `2027-03-${String(day).padStart(2, '0')}T09:00`)));
    box.past({ at: '2027-02-22T09:00Z', tokens: 999_999, run: { plansWeek: '2027-W09' } });
    expect(await forecast(box)).toMatchObject({ samples: 0, text: expect.stringMatching(/no forecast.*no history/) });

    box.past({ at: '2027-02-23T09:00Z', tokens: 10_000 });
    const { task } = box.past({ at: '2027-02-24T09:00Z', tokens: 20_000, run: { outcome: 'interrupted' } });
    box.past({ at: '2027-02-25T09:00Z', tokens: 10_000, task });
    expect(await forecast(box)).toMatchObject({
      tokens: { low: 40_000, expected: 80_000, high: 120_000 },
      fits: false,
      runsOutOn: '2027-03-10',
      mayRunOutOn: '2027-03-09',
      text: 'Forecast for 4 tasks: 40k to 120k tokens ($0.40 to $1.20), from 2 past tasks. The limit is 50k tokens. It would run out on Wed 2027-03-10.',
    });
    await box.aweek.manage.configure({ agent, weeklyTokenLimit: 0, weeklyUsdLimit: 1 });
    expect((await forecast(box)).text).toContain('The limit is $1.00. At the high end it would run out on Thu');
  });

  test('prices a routine by its own past, a gate by how often it opened, and this week on top of its spend', async () => {
    const box = await history();
    const routine = async (more: object) =>
      (await box.aweek.routines.add({ agent, title: 'R', prompt: 'R.', ...more })).routine.id;
    const [daily, gated] = [await routine({ cron: '0 9 * * *' }), await routine({ every: '1h', gate: 'true' })];
    box.past({ at: '2027-02-21T23:00Z', tokens: 5000, task: { routineId: gated } });
    box.past({ at: '2027-02-23T09:00Z', tokens: 900_000 });
    for (const at of ['2027-02-24', '2027-02-25', '2027-02-26'])
      box.past({ at, tokens: 5000, task: { routineId: gated } });
    box.past({ at: '2027-03-01T06:00Z', tokens: 100, task: { routineId: daily } });
    expect((await forecast(box)).tokens).toEqual({ low: 700, expected: 10_700, high: 10_700 });
    expect((await forecast(box)).budget.used).toBe(0);
    expect((await forecast(box, '2027-W09')).text).toContain('2M tokens (100 used)');
  });
});

describe('a starter', () => {
  test.each(['caretaker', 'researcher', 'Content Writer'])(
    '%s shows its routines before it adds them',
    async (name) => {
      const box = await sandbox();
      const shown = await box.aweek.templates.show({ name });
      const before = box.snapshot();
      const refusal = await box.aweek.templates.hire({ name }).catch((error) => error);
      expect(refusal.code).toBe('ENOT_CONFIRMED');
      for (const { title, when, gate = '' } of shown.routines)
        for (const part of [title, when, gate]) expect(refusal.message).toContain(part);
      expect(box.snapshot()).toEqual(before);

      const { slug, routines } = await box.aweek.templates.hire({ name, confirmed: true });
      expect(routines.map(({ nextRuns }) => nextRuns.length)).toEqual(shown.routines.map(() => 3));
      expect(box.read(`.claude/agents/${slug}.md`)).toContain(shown.systemPrompt);
      expect(box.read(`.aweek/agents/${slug}/plan.md`)).toBe(shown.strategy);
      await expect(box.aweek.templates.hire({ name, confirmed: true })).rejects.toMatchObject({
        code: 'EALREADY_HIRED',
      });
      expect(await box.aweek.templates.hire({ name, slug: 'second', routines: false })).toMatchObject({ routines: [] });
    },
  );
});
