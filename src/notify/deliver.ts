import { messageOf } from '../core/errors.ts';
import { DAY, HOUR, MINUTE, toIso, toMs } from '../core/instant.ts';
import type { Environment } from '../runners/runner.ts';
import { readConfig } from '../store/config.ts';
import { waitForLock } from '../store/locks.ts';
import { log } from '../store/log.ts';
import { type OutboxEntry, readOutbox, removeOutboxEntry, saveOutboxEntry } from '../store/notifications.ts';
import type { Project } from '../store/project.ts';
import type { Channel } from './channel.ts';

const CHANNELS: Record<string, () => Promise<Channel>> = {
  desktop: async () => (await import('./desktop.ts')).desktop,
  command: async () => (await import('./command.ts')).command,
};

const GIVE_UP_AFTER = 7 * DAY;

/** Sends what is in the outbox. A channel that fails is tried again later, and the others are not repeated. */
export async function deliverOutbox(project: Project, env: Environment): Promise<void> {
  const due = (): OutboxEntry[] =>
    readOutbox(project).filter(({ notBefore }) => !notBefore || toMs(notBefore) <= Date.now());
  if (due().length === 0) return;
  const lock = await waitForLock(project.lockFile('deliver'));
  try {
    const delivery = { project, config: readConfig(project), env };
    for (const { notification, deliveredTo: earlier, failures } of due()) {
      const deliveredTo = [...earlier];
      for (const [name, load] of Object.entries(CHANNELS).filter(([name]) => !earlier.includes(name))) {
        try {
          await (await load())(notification, delivery);
          deliveredTo.push(name);
        } catch (error) {
          log(project, env, `Could not deliver "${notification.title}" to ${name}: ${messageOf(error)}`);
        }
      }
      const now = Date.now();
      const notBefore = toIso(now + Math.min(HOUR, MINUTE * 2 ** failures));
      const over =
        deliveredTo.length === Object.keys(CHANNELS).length || now - toMs(notification.createdAt) > GIVE_UP_AFTER;
      project.transact((tx) =>
        over
          ? removeOutboxEntry(tx, notification.id)
          : saveOutboxEntry(tx, { notification, deliveredTo, failures: failures + 1, notBefore }),
      );
    }
  } finally {
    lock.release();
  }
}
