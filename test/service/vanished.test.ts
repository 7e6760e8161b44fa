import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jobFor } from '../../src/service/job.ts';
import { eventually } from '../support/sandbox.ts';
import { scheduledSandbox } from './scheduled-sandbox.ts';

test('the installed job offers a restore once when the data has vanished, and is still installed after it', async () => {
  const box = await scheduledSandbox({ config: { notifyCommand: 'cat >> "$HOME/told"' } });
  await box.hire('writer');
  await box.aweek.setup.installHeartbeat({ scheduler: 'cron', confirmed: true });
  await box.firstTick();
  await box.tick();
  rmSync(box.path('.aweek'), { recursive: true, maxRetries: 3 });

  const { launcher, log } = jobFor('heartbeat', box.dir, box.env);
  const offersIn = (file: string) =>
    readFileSync(file, 'utf8')
      .split('\n')
      .filter((line) => line.includes('aweek restore'));
  for (const ticks of [1, 2]) {
    execFileSync('/bin/sh', [launcher], { env: {} });
    await eventually(() => offersIn(log).length >= ticks);
  }
  expect(offersIn(join(box.home, 'told'))).toHaveLength(1);
  await box.aweek.backup.restore({ confirmed: true });
  expect((await box.aweek.summary.team()).heartbeat.state).not.toBe('not-installed');
});

test("the job's tick replaces a launcher that an earlier version wrote", async () => {
  const box = await scheduledSandbox();
  await box.hire('writer');
  await box.aweek.setup.installHeartbeat({ scheduler: 'cron', confirmed: true });
  await box.firstTick();
  const { launcher } = jobFor('heartbeat', box.dir, box.env);
  const current = readFileSync(launcher, 'utf8');
  const earlier = current.replace(/ \|\| \[ -f \S+state\.json'? \]/, '');
  expect(earlier).not.toBe(current);
  writeFileSync(launcher, earlier);
  utimesSync(launcher, 0, 0);

  execFileSync('/bin/sh', [launcher], { env: {} });
  await expect.poll(() => readFileSync(launcher, 'utf8'), { timeout: 60_000 }).toBe(current);
});
