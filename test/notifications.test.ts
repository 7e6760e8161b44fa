import { chmodSync, existsSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { DAY, MINUTE } from '../src/core/time/instant.ts';
import { deliverOutbox } from '../src/notify/deliver.ts';
import { Project } from '../src/store/project.ts';
import { notify, readOutbox } from '../src/store/records/notifications.ts';
import { eventually, sandbox } from './support/sandbox.ts';
import { report, type Script, steps } from './support/scripted-model.ts';

const notice = { key: 'one', kind: 'failed', title: '-u "$(touch ran)"', body: 'a <b> & `touch ran`' } as const;

/** A project with one notification in its outbox, and a desktop that writes down its arguments. */
async function notified(notifyCommand: string, script?: Script) {
  const box = await sandbox({ script, config: { notifyCommand, desktopNotifications: true } });
  for (const program of ['bin/notify-send', 'bin/osascript']) {
    box.write(program, `#!/bin/sh\nprintf '%s\\n' "$@" >> '${box.path('desktop')}'\n`);
    chmodSync(box.path(program), 0o755);
  }
  const project = new Project(box.dir);
  const start = Date.now();
  project.transact((tx) => notify(tx, notice, start));
  async function deliverAfter(ms: number) {
    const clock = vi.spyOn(Date, 'now').mockReturnValue(start + ms);
    await deliverOutbox(project, { ...box.env, PATH: `${box.path('bin')}:${box.env.PATH}` }).finally(() =>
      clock.mockRestore(),
    );
    return readOutbox(project);
  }
  return { box, deliverAfter };
}

test('the desktop and the command get the text as text', async () => {
  const { box, deliverAfter } = await notified('cat > heard');
  expect(await deliverAfter(0)).toEqual([]);
  expect(JSON.parse(box.read('heard'))).toMatchObject({ title: notice.title, body: notice.body, projectDir: box.dir });
  expect(box.read('desktop')).toContain(`${notice.title}\n`);
  expect(box.snapshot()).not.toHaveProperty('ran');
});

test('a command that fails is tried again after a wait, alone, and given up after a week', async () => {
  const { box, deliverAfter } = await notified('echo try >> tries; exit 3');
  await deliverAfter(0);
  await deliverAfter(MINUTE / 2);
  expect(await deliverAfter(MINUTE)).toMatchObject([{ failures: 2, lastFailure: { channel: 'command' } }]);
  // One reading of a clock that is ahead drops nothing, and does not put the next try off.
  expect(await deliverAfter(365 * DAY)).toHaveLength(1);
  for (let day = 1; day <= 20; day++) expect(await deliverAfter(day * DAY)).toHaveLength(1);
  expect(await deliverAfter(21 * DAY)).toEqual([]);
  expect(box.read('tries')).toBe('try\n'.repeat(24));
  expect(box.read('desktop').split(notice.title)).toHaveLength(2);
  expect(box.read('.aweek/heartbeat/faults.log')).toContain('Gave up delivering');
});

test('a channel that fails does not put off another', async () => {
  const { box, deliverAfter } = await notified('exit 3');
  await deliverOutbox(new Project(box.dir), box.env, ['command']);
  expect(await deliverAfter(0)).toMatchObject([{ deliveredTo: expect.arrayContaining(['desktop', 'slack']) }]);
  const { checks } = await box.aweek.doctor.check();
  expect(checks).toContainEqual(expect.objectContaining({ message: expect.stringContaining('notifyCommand ended') }));
});

test('a command that hangs delays no task, tick or other channel, and doctor names it', async () => {
  const hangs = 'cat >> heard; until [ -e go ]; do sleep 0.1; done';
  const { box } = await notified(hangs, steps(report('failed', 'The source is gone.'), 'Sorry.'));
  box.env.PATH = `${box.path('bin')}:${box.env.PATH}`;
  await box.hire('writer');
  for (const title of ['First', 'Second']) await box.plan('writer', { title });

  expect((await box.cli(['heartbeat'])).code).toBe(0);
  await eventually(() => existsSync(box.path('desktop')) && /First[\s\S]*Second/.test(box.read('desktop')));
  expect((await box.cli(['heartbeat'])).code).toBe(0);
  const findings = async () => (await box.aweek.doctor.check()).checks.map(({ message }) => message);
  await eventually(async () => (await findings()).some((message) => message.startsWith('notifyCommand is slow')));
  const heard = () =>
    box
      .read('heard')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).id);
  expect(heard()).toHaveLength(1);

  const waiting = box.cli(['heartbeat', '--wait']);
  box.write('go', '');
  expect((await waiting).code).toBe(0);
  expect(heard().sort()).toEqual((await box.notifications()).map(({ id }) => id).sort());
  expect(readOutbox(new Project(box.dir))).toEqual([]);
});
