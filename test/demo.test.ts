import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { MADE_UP } from '../scripts/demo/chronicle.ts';
import { buildDemoTeam } from '../scripts/demo/team.ts';
import { sandbox } from './support/sandbox.ts';
import { LOGGED_OUT } from './support/scripted-model.ts';

/** What `npm start` runs once it has installed and built. */
const demo = (env: Record<string, string>, ...flags: string[]) =>
  promisify(execFile)(process.execPath, ['--import', 'tsx', 'scripts/demo.ts', ...flags], {
    cwd: join(import.meta.dirname, '..'),
    env,
  });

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

test('npm start runs the main job in real OpenCode, says what is scripted or made up, and ends by itself', async () => {
  const box = await sandbox({ setUp: false });
  const { stdout } = await demo(box.env);
  expect(stdout).toMatch(/No account is used.*the\smodel is a script/s);
  expect(stdout).toContain('Let the heartbeat run it in OpenCode');
  expect(stdout.match(/verified +\w+: /g)).toHaveLength(5);
  expect(stdout).toMatch(
    /aweek show[\s\S]*\+With Larder[\s\S]*aweek revise[\s\S]*\+Share a list[\s\S]*Merged into main/,
  );
  expect(stdout).toMatch(/release-notes\.md\n {2}# New in Larder/);
  expect(stdout).toMatch(/aweek usage[\s\S]*\$0\.\d\d[\s\S]*is\smade\sup[\s\S]*It answered with 5 agents/);
  expect(box.model.requests).toEqual([]);
});

test('with --live it uses the CLI on the PATH, and fails with the reason when that is logged out', async () => {
  const box = await sandbox({ setUp: false, script: () => LOGGED_OUT });
  await expect(demo(box.env, '--live')).rejects.toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/spends real tokens[\s\S]*run it in Claude Code/),
    stderr: expect.stringMatching(/did not complete.*logged/),
  });
  expect(box.model.requests).not.toEqual([]);
});
