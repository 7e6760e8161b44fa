// The stand-in scheduler never fires and the watcher's interval is a day, so only a wake or an alarm can start work.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { HOUR } from '../../src/core/time/instant.ts';
import { formatLocal } from '../../src/core/time/time.ts';
import { commandLines } from '../../src/service/tool.ts';
import { waitForLock } from '../../src/store/locks.ts';
import { readAlarm } from '../../src/store/records/alarm.ts';
import { eventually, type SandboxOptions } from '../support/sandbox.ts';
import { aweekTool, steps } from '../support/scripted-model.ts';
import { scheduledSandbox } from './scheduled-sandbox.ts';

async function beating(mode: 'installed' | 'watch', options: SandboxOptions = {}) {
  // The morning's chores set an alarm of their own, so they are kept half a day away.
  const digestTime = formatLocal(Date.now() + 12 * HOUR, 'Europe/Berlin').slice(-5);
  const config = { heartbeatIntervalSec: mode === 'watch' ? 86_400 : 600, digestTime, ...options.config };
  const box = await scheduledSandbox({ ...options, config });
  for (const slug of ['lead', 'writer']) {
    await box.hire(slug);
    box.giveKey(slug);
  }
  if (mode === 'watch') box.start(['heartbeat', '--watch']);
  else await box.aweek.setup.installHeartbeat({ confirmed: true });
  await box.firstTick();

  /** The names of the programs that are alive for this project. The watcher's command line does not name it. */
  async function programs(): Promise<string> {
    const lines = [...((await commandLines(box.env)) ?? expect.fail('ps failed')).values()];
    const ours = lines.filter((line) => line.includes(box.root));
    return ours.map((line) => /\/dist\/bin\/(\w+)\.js/.exec(line)?.[1] ?? 'other').join(' ');
  }
  return {
    ...box,
    onlyAlive: (names: string) => eventually(async () => (await programs()) === names),
    completed: (id: string) => eventually(async () => (await box.task(id)).status === 'completed'),
  };
}

describe.each(['installed', 'watch'] as const)('with the heartbeat %s', (mode) => {
  test('a timed task starts between ticks and not early, and then no process stays', async () => {
    const box = await beating(mode);
    const later = box.inMinutes(5);
    const id = await box.plan('writer', { runAt: later });
    await eventually(() => readAlarm(box.dir) === Date.parse(later));
    await box.onlyAlive(mode === 'installed' ? 'sleeper' : '');
    expect(box.model.requests).toEqual([]);

    const runAt = box.inMinutes(3 / 60);
    await box.aweek.plan.adjust({ agent: 'writer', changes: [{ op: 'update', id, set: { runAt } }] });
    await box.completed(id);
    const { runs } = await box.aweek.runs.list();
    expect(runs.map(({ startedAt }) => startedAt >= runAt)).toEqual([true]);
    await box.onlyAlive('');
  });

  test('approved work starts at once, and so does what it delegates while it is still running', async () => {
    const box = await beating(mode);
    const isWriter = ({ system }) => system.includes('You are writer.');
    const lead = steps(aweekTool('delegate', { to: 'writer', prompt: 'Help.' }), async () => {
      await box.model.requested(isWriter);
      return 'Done.';
    });
    box.model.script = (request) => (isWriter(request) ? 'Done.' : lead(request));
    await box.completed(await box.plan('lead'));

    const { task } = await box.aweek['delegate-task'].send({ to: 'writer', prompt: 'One more.' });
    await box.completed(task.id);
    expect((await box.aweek.runs.list()).runs.map(({ outcome }) => outcome)).toEqual(Array(3).fill('completed'));
  });
});

test('no sleeper stays for a task that a later tick will see, or for one that was removed', async () => {
  const box = await beating('installed');
  await box.plan('writer', { runAt: box.inMinutes(30) });
  const id = await box.plan('lead', { runAt: box.inMinutes(5) });
  await box.onlyAlive('sleeper');
  await box.aweek.plan.adjust({ agent: 'lead', changes: [{ op: 'remove', id }] });
  await box.onlyAlive('');
  expect(readAlarm(box.dir)).toBeUndefined();
});

test('wakes that meet a busy tick become one tick, which starts all their work and pings the monitor', async () => {
  const pings: unknown[] = [];
  const monitor = createServer((request, response) => response.end(String(pings.push(request.url))));
  await once(monitor.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void monitor.close());
  const pingUrl = `http://127.0.0.1:${(monitor.address() as AddressInfo).port}/alive`;
  const box = await beating('installed', { config: { pingUrl } });
  await box.onlyAlive('');
  expect(pings).toEqual(['/alive']);

  const busyTick = await waitForLock(box.path('.aweek/.locks/heartbeat.lock'));
  const sent = await Promise.all(
    ['One', 'Two', 'Three', 'Four'].map((prompt) => box.aweek['delegate-task'].send({ to: 'writer', prompt })),
  );
  await box.onlyAlive('aweek');
  busyTick.release();
  for (const { task } of sent) await box.completed(task.id);
  await box.onlyAlive('');
  expect([pings, box.model.requests.length]).toEqual([['/alive', '/alive'], 4]);
});
