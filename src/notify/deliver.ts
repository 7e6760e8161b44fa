import { messageOf } from '../core/errors.ts';
import type { Notification } from '../core/notification.ts';
import { clip } from '../core/text/text.ts';
import { DAY, HOUR, MINUTE, toIso, toMs } from '../core/time/instant.ts';
import type { Environment } from '../files/environment.ts';
import { readConfig } from '../store/config.ts';
import { waitForLock } from '../store/locks.ts';
import { log } from '../store/log.ts';
import type { Project } from '../store/project.ts';
import { type OutboxEntry, readOutbox, removeOutboxEntry, saveOutboxEntry } from '../store/records/notifications.ts';
import { loadMask } from '../store/secrets.ts';
import { type Channel, ChannelDown, type Delivery } from './channel.ts';

const CHANNELS = {
  desktop: async () => (await import('./desktop.ts')).desktop,
  command: async () => (await import('./command.ts')).command,
  slack: async () => (await import('./slack/channel.ts')).slack,
} satisfies Record<string, () => Promise<Channel>>;
type ChannelName = keyof typeof CHANNELS;
const ALL = Object.keys(CHANNELS) as ChannelName[];

const GIVE_UP_AFTER = 7 * DAY;

function channelsFor({ kind, slackThread }: Notification): ChannelName[] {
  return kind === 'result' || slackThread ? ['slack'] : ALL;
}

function owed({ notification, deliveredTo }: OutboxEntry, among = ALL): ChannelName[] {
  return channelsFor(notification).filter((name) => among.includes(name) && !deliveredTo.includes(name));
}

/** Sends what is in the outbox. A channel that fails is tried again later, and the others are not repeated. */
export async function deliverOutbox(project: Project, env: Environment, among = ALL): Promise<void> {
  const due = (): OutboxEntry[] =>
    readOutbox(project).filter(
      (entry) => owed(entry, among).length > 0 && (!entry.notBefore || toMs(entry.notBefore) <= Date.now()),
    );
  if (due().length === 0) return;
  const lock = await waitForLock(project.lockFile('deliver'));
  try {
    const delivery = { project, config: readConfig(project), env };
    const down = new Map<ChannelName, ChannelDown>();
    for (const entry of due()) {
      const tried = await attempt(entry, owed(entry, among), delivery, down);
      const { id, title, createdAt } = entry.notification;
      const tooOld = Date.now() - toMs(createdAt) > GIVE_UP_AFTER;
      const left = owed(tried);
      if (tooOld && left.length > 0) log(project, env, `Gave up delivering "${title}" to ${left.join(' and ')}.`);
      if (tooOld || left.length === 0) project.transact((tx) => removeOutboxEntry(tx, id));
      else if (tried !== entry) project.transact((tx) => saveOutboxEntry(tx, tried));
    }
  } finally {
    lock.release();
  }
}

/** The entry as it stands after each channel has had its turn. `down` collects the channels that are not worth another. */
async function attempt(
  entry: OutboxEntry,
  channels: readonly ChannelName[],
  delivery: Delivery,
  down: Map<ChannelName, ChannelDown>,
): Promise<OutboxEntry> {
  const { project, env } = delivery;
  let tried = entry;
  for (const name of channels) {
    try {
      if (down.has(name)) throw down.get(name);
      const channel = await CHANNELS[name]();
      if ((await channel(entry.notification, delivery)) === 'left') continue;
      tried = { ...tried, deliveredTo: [...tried.deliveredTo, name] };
    } catch (error) {
      if (error instanceof ChannelDown) down.set(name, error);
      log(project, env, `Could not deliver "${entry.notification.title}" to ${name}: ${messageOf(error)}`);
      tried = {
        ...tried,
        failures: entry.failures + 1,
        notBefore: toIso(Date.now() + Math.min(HOUR, MINUTE * 2 ** entry.failures)),
        lastFailure: { channel: name, message: clip(loadMask(project, env)(messageOf(error)), 500) },
      };
    }
  }
  return tried;
}
