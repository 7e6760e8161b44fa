// Puts a notification's files in its thread, one at a time, so that a try that fails half-way repeats none.
import type { WebClient } from '@slack/web-api';
import type { Notification } from '../../core/notification.ts';
import { quoted } from '../../core/text/quote.ts';
import { SECOND } from '../../core/time/instant.ts';
import type { Project } from '../../store/project.ts';
import { findOutboxEntry, type SlackProgress } from '../../store/records/notifications.ts';
import { failureOf } from '../outbox.ts';
import { describeFailure, isDeadToken, refusalOf, withRateLimitRetries } from './api.ts';
import type { Upload } from './attachments.ts';
import { saveProgress } from './progress.ts';
import { addressOf } from './text.ts';

export const UPLOAD_TIMEOUT_MS = 60 * SECOND;
const MAX_RATE_LIMIT_WAIT_MS = 5 * SECOND;
/** After this many tries the thread is told. Otherwise a missing file would go unexplained for a week. */
const MAX_TRIES = 5;
const MAX_DIFF_AS_TEXT = 5000;

export interface Uploading {
  project: Project;
  client: WebClient;
  notification: Notification;
  /** Posts in the notification's thread. */
  say(text: string): Promise<void>;
}

/** What the thread is told in place of a file. Without the scope, the paths that the message names have to do. */
function inPlaceOf({ name, bytes, isDiff }: Upload, error: unknown, taskId = ''): string | undefined {
  const lacksScope = refusalOf(error) === 'missing_scope';
  if (isDiff && bytes.length <= MAX_DIFF_AS_TEXT) return `The diff:\n${quoted(bytes.toString())}`;
  if (lacksScope && !isDiff) return undefined;
  const cause = lacksScope ? 'the app lacks the scope files:write' : describeFailure(error);
  return `${isDiff ? 'The diff' : name} could not be uploaded (${cause}). At a terminal: aweek show ${taskId}`;
}

export async function uploadAll(
  { project, client, notification: { id, taskId }, say }: Uploading,
  uploads: readonly Upload[],
  progress: SlackProgress,
): Promise<void> {
  const { channel, thread_ts } = addressOf(progress.threadKey);
  const entry = findOutboxEntry(project, id);
  const isLastTry = !entry || (failureOf(entry, 'slack')?.count ?? 0) + 1 >= MAX_TRIES;
  const uploaded = [...(progress.uploaded ?? [])];
  for (const upload of uploads.filter(({ key }) => !uploaded.includes(key))) {
    const request = { channel_id: channel, thread_ts, filename: upload.name.replaceAll('/', '-'), file: upload.bytes };
    try {
      await withRateLimitRetries(() => client.files.uploadV2(request), MAX_RATE_LIMIT_WAIT_MS);
    } catch (error) {
      // Not a ChannelDown: a file that is slow to go must not hold up the messages behind it.
      if ((!refusalOf(error) || isDeadToken(error)) && !isLastTry)
        throw new Error(`Slack did not take ${upload.name} (${describeFailure(error)}).`);
      const text = inPlaceOf(upload, error, taskId);
      if (text) await say(text);
    }
    uploaded.push(upload.key);
    await project.transactWhenFree((tx) => saveProgress(tx, id, { ...progress, uploaded }));
  }
}
