import { expect, test } from 'vitest';
import { MADE_UP } from '../scripts/demo/chronicle.ts';
import { buildDemoTeam } from '../scripts/demo/team.ts';
import { sandbox } from './support/sandbox.ts';

test.each(['2026-12-21T00:10:00+01:00', '2026-10-23T13:20:00+02:00'])(
  'at %s the demo team has a past, needs its owner, and has nothing due',
  async (now) => {
    const box = await sandbox({ now });
    await buildDemoTeam({ dir: box.dir, env: box.env, now: box.now() });
    const { agents, issues } = await box.aweek.summary.team();
    expect([agents.map(({ state }) => state), issues]).toEqual([Array(5).fill('idle'), []]);
    const { items } = await box.aweek.inbox.list();
    expect(items.map(({ kind }) => kind).sort()).toEqual(['draft', 'failed', 'question']);
    const { decisions } = await box.aweek.heartbeat.dryRun();
    expect(decisions.filter(({ action }) => action !== 'wait')).toEqual([]);

    const { runs } = await box.aweek.runs.list({ limit: 1000 });
    expect(runs.length).toBeGreaterThan(100);
    expect(runs.filter(({ endedAt }) => Date.parse(endedAt) > box.now())).toEqual([]);
    expect(runs.some(({ check }) => check?.passed) && runs.some(({ routineId }) => routineId)).toBe(true);
    const handing = runs.find(({ delegated }) => delegated);
    const { task, children } = await box.aweek.tasks.show({ id: handing.taskId });
    expect([task, ...children]).toMatchObject([{ status: 'completed' }, { status: 'completed', agent: 'researcher' }]);
    expect((await box.aweek.runs.transcript({ id: handing.id })).entries[0].text).toBe(MADE_UP);
  },
);
