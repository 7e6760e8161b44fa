// Decides whether, and where, a notification goes to Slack. The SDK is loaded only when it does.
import type { Notification } from '../../core/notification.ts';
import { plural } from '../../core/text/text.ts';
import type { Files } from '../../store/files.ts';
import { isLocked } from '../../store/locks.ts';
import { readOutbox } from '../../store/records/notifications.ts';
import { readSavedSettings, readSlackSettings } from '../../store/records/slack-settings.ts';
import { findTask } from '../../store/records/tasks.ts';
import type { Channel } from '../channel.ts';
import { failureOf } from '../outbox.ts';
import { addressOf } from './text.ts';

/** A running bridge may have its tokens from an environment that the heartbeat does not share. */
export function bridgeIsRunning(files: Files): boolean {
  return isLocked(files.lockFile('slack'));
}

/** A sentence about what Slack has failed to take, if anything. */
export function undeliveredWarnings(files: Files): string[] {
  const failed = readOutbox(files).flatMap((entry) => failureOf(entry, 'slack') ?? []);
  const cause = failed.at(-1)?.message;
  return cause ? [`${plural(failed.length, 'notification')} could not be posted yet. ${cause}`] : [];
}

function threadOf(files: Files, { slackThread, taskId, agent }: Notification): string | undefined {
  return slackThread ?? (taskId && findTask(files, taskId, agent)?.slackThread);
}

export const slack: Channel = async (notification, delivery) => {
  const { project, config, env } = delivery;
  const { botToken, apiUrl, allowedUsers } = readSlackSettings(project, env);
  // Throws when the settings cannot be read, which is not the same as having none.
  if (!botToken) readSavedSettings(project);
  if (!botToken) return notification.slackThread || bridgeIsRunning(project) ? 'left' : undefined;
  const thread = threadOf(project, notification);
  const channel = config.slackChannel ?? allowedUsers[0];
  const to = thread ? addressOf(thread) : channel && { channel };
  if (to) await (await import('./post.ts')).postNotification(notification, delivery, { botToken, apiUrl, to });
  return undefined;
};
