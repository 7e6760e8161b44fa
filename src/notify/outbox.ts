// What each channel still has to deliver. Channels have their own locks and retries, so none waits for another.

import { AweekError } from '../core/errors.ts';
import type { Notification } from '../core/notification.ts';
import { isWithinHours } from '../core/schedule/hours.ts';
import { HOUR, toMs } from '../core/time/instant.ts';
import { readConfig } from '../store/config.ts';
import type { Files } from '../store/files.ts';
import { type Failure, type OutboxEntry, readOutbox } from '../store/records/notifications.ts';

export const CHANNEL_NAMES = ['desktop', 'command', 'slack'] as const;
export type ChannelName = (typeof CHANNEL_NAMES)[number];

export const LONGEST_RETRY = HOUR;

/** Slack keeps the lock that all channels once shared, since a bridge from before an upgrade may still be running. */
export function channelLockFile(files: Files, channel: ChannelName): string {
  return files.lockFile(channel === 'slack' ? 'deliver' : `deliver-${channel}`);
}

function channelsFor({ kind, slackThread }: Notification): readonly ChannelName[] {
  return kind === 'result' || slackThread ? ['slack'] : CHANNEL_NAMES;
}

export function owed({ notification, channels, deliveredTo }: OutboxEntry): ChannelName[] {
  const among = channels ? CHANNEL_NAMES.filter((name) => channels.includes(name)) : channelsFor(notification);
  return among.filter((name) => !deliveredTo.includes(name));
}

/** How a channel that is still owed the entry has failed so far. */
export function failureOf(entry: OutboxEntry, channel: ChannelName): Failure | undefined {
  const { failed, lastFailure, failures, notBefore } = entry;
  if (!owed(entry).includes(channel)) return undefined;
  if (failed) return failed[channel];
  return lastFailure?.channel === channel ? { count: failures, notBefore, message: lastFailure.message } : undefined;
}

export function isDue(entry: OutboxEntry, channel: ChannelName): boolean {
  const notBefore = failureOf(entry, channel)?.notBefore;
  const wait = notBefore ? toMs(notBefore) - Date.now() : 0;
  // A wait longer than any that aweek sets was caused by a wrong clock.
  return owed(entry).includes(channel) && (wait <= 0 || wait > LONGEST_RETRY);
}

/** What may go out now. Quiet hours hold back all but answers in a thread where the owner has asked for something. */
export function sendable(files: Files): OutboxEntry[] {
  const entries = readOutbox(files);
  return entries.length > 0 && isQuiet(files)
    ? entries.filter(({ notification }) => notification.slackThread)
    : entries;
}

/** A project whose settings cannot be read must still be able to say so. */
function isQuiet(files: Files): boolean {
  try {
    const { quietHours, timeZone } = readConfig(files);
    return isWithinHours(quietHours, timeZone, Date.now());
  } catch (error) {
    if (error instanceof AweekError) return false;
    throw error;
  }
}

export function channelsWithWork(files: Files): ChannelName[] {
  const entries = sendable(files);
  return CHANNEL_NAMES.filter((channel) => entries.some((entry) => isDue(entry, channel)));
}
