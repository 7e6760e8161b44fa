import { messageOf } from '../core/errors.ts';
import { clip } from '../core/text/text.ts';
import { DAY, MINUTE, toIso, toMs } from '../core/time/instant.ts';
import type { Environment } from '../files/environment.ts';
import { readConfig } from '../store/config.ts';
import type { Transaction } from '../store/files.ts';
import { type Lock, tryLock, waitForLock } from '../store/locks.ts';
import { log } from '../store/log.ts';
import type { Project } from '../store/project.ts';
import {
  findOutboxEntry,
  type OutboxEntry,
  removeOutboxEntry,
  saveOutboxEntry,
} from '../store/records/notifications.ts';
import { readSlackSettings } from '../store/records/slack-settings.ts';
import { loadMask } from '../store/secrets.ts';
import { type Channel, ChannelDown, type Delivery } from './channel.ts';
import {
  CHANNEL_NAMES,
  type ChannelName,
  channelLockFile,
  failureOf,
  isDue,
  LONGEST_RETRY,
  owed,
  sendable,
} from './outbox.ts';
import { outgoing } from './outgoing.ts';

const CHANNELS: Record<ChannelName, () => Promise<Channel>> = {
  desktop: async () => (await import('./desktop.ts')).desktop,
  command: async () => (await import('./command.ts')).command,
  slack: async () => (await import('./slack/channel.ts')).slack,
};

const GIVE_UP_AFTER = 7 * DAY;
/** Age alone is not enough, since one wrong reading of the clock makes everything old. */
const MIN_TRIES = 24;
/** Another process may have a long queue, and each try has its own time limit. */
const LOCK_TIMEOUT_SEC = 1800;

/** A channel that is off takes a notification at once, and sends nothing. */
export function isTurnedOn(project: Project, env: Environment, channel: ChannelName): boolean {
  if (channel === 'slack') return Boolean(readSlackSettings(project, env).botToken);
  const { desktopNotifications, notifyCommand } = readConfig(project);
  return channel === 'desktop' ? desktopNotifications : Boolean(notifyCommand);
}

const dueFor = (project: Project, channel: ChannelName): string[] =>
  sendable(project).flatMap((entry) => (isDue(entry, channel) ? entry.notification.id : []));

/** Returns once each channel has taken what is due or failed to, whichever process sends it. */
export async function deliverOutbox(
  project: Project,
  env: Environment,
  among: readonly ChannelName[] = CHANNEL_NAMES,
): Promise<void> {
  const waitForTurn = (file: string): Promise<Lock> => waitForLock(file, LOCK_TIMEOUT_SEC);
  await Promise.all(among.map((channel) => deliver(project, env, channel, waitForTurn)));
}

/** Does nothing if another process is already delivering to the channel. */
export function deliverUnlessBusy(project: Project, env: Environment, channel: ChannelName): Promise<void> {
  return deliver(project, env, channel, tryLock);
}

async function deliver(
  project: Project,
  env: Environment,
  channel: ChannelName,
  takeLock: (file: string) => Promise<Lock> | Lock | undefined,
): Promise<void> {
  const tried = new Set<string>();
  let down: ChannelDown | undefined;
  // It looks again after each release, for what was queued by a process that found the lock held.
  for (;;) {
    const ids = dueFor(project, channel).filter((id) => !tried.has(id));
    const lock = ids.length > 0 && (await takeLock(channelLockFile(project, channel)));
    if (!lock) return;
    try {
      for (const id of ids) {
        tried.add(id);
        const entry = findOutboxEntry(project, id);
        if (!entry || !isDue(entry, channel)) continue;
        const delivery = { project, config: readConfig(project), env };
        const fault = down ?? (await attempt(entry, channel, delivery));
        if (fault instanceof ChannelDown) down = fault;
        if (fault !== 'left') await project.transactWhenFree((tx) => record(tx, id, channel, fault, delivery));
      }
    } finally {
      lock.release();
    }
  }
}

const isOld = ({ notification }: OutboxEntry): boolean => Date.now() - toMs(notification.createdAt) > GIVE_UP_AFTER;

/** Undefined once it is delivered. */
async function attempt(
  entry: OutboxEntry,
  channel: ChannelName,
  delivery: Delivery,
): Promise<Error | 'left' | undefined> {
  try {
    const result = await (await CHANNELS[channel]())(
      outgoing(entry.notification, loadMask(delivery.project, delivery.env)),
      delivery,
    );
    return result === 'left' && isOld(entry) ? new Error('No process has the token for it.') : result;
  } catch (error) {
    return error instanceof Error ? error : new Error(messageOf(error));
  }
}

/** The entry is read again, since the other channels write to it too. */
function record(
  tx: Transaction,
  id: string,
  channel: ChannelName,
  fault: Error | undefined,
  { project, env }: Delivery,
): void {
  const entry = findOutboxEntry(tx, id);
  if (!entry) return;
  const { title } = entry.notification;
  const count = (failureOf(entry, channel)?.count ?? 0) + 1;
  if (fault) log(project, env, `Could not deliver "${title}" to ${channel}: ${fault.message}`);
  if (fault && (count < MIN_TRIES || !isOld(entry))) {
    const message = clip(loadMask(project, env)(fault.message), 500);
    const notBefore = toIso(Date.now() + Math.min(LONGEST_RETRY, MINUTE * 2 ** (count - 1)));
    const failed = { ...entry.failed, [channel]: { count, notBefore, message } };
    saveOutboxEntry(tx, { ...entry, failed, failures: entry.failures + 1, lastFailure: { channel, message } });
    return;
  }
  if (fault) log(project, env, `Gave up delivering "${title}" to ${channel}.`);
  const done = { ...entry, deliveredTo: [...entry.deliveredTo, channel] };
  if (owed(done).length > 0) saveOutboxEntry(tx, done);
  else removeOutboxEntry(tx, id);
}
