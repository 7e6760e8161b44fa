// One notification as Slack messages. What does not fit in the first follows in its thread, the buttons come on the
// last, and files after that.

import type { WebClient } from '@slack/web-api';
import type { Notification } from '../../core/notification.ts';
import type { ResultState } from '../../core/result/state.ts';
import { SECOND, toIso } from '../../core/time/instant.ts';
import { digest } from '../../files/ids.ts';
import type { SlackProgress } from '../../store/records/notifications.ts';
import { type Post, savePost } from '../../store/records/slack-threads.ts';
import { loadMask } from '../../store/secrets.ts';
import { ChannelDown, type Delivery } from '../channel.ts';
import { showDraft } from '../draft.ts';
import { type Work, workOfNotification } from '../work.ts';
import { describeFailure, isDeadToken, NO_PREVIEWS, refusalOf, slackClient, withRateLimitRetries } from './api.ts';
import { attachmentsOf } from './attachments.ts';
import { intoParts, messageFor } from './blocks.ts';
import { actionsOf, buttonFor } from './buttons.ts';
import { readProgress, saveProgress } from './progress.ts';
import { addressOf, threadKeyOf } from './text.ts';
import { UPLOAD_TIMEOUT_MS, uploadAll } from './upload.ts';

/** `channel` may be a member's id, for a DM. */
type Address = { channel: string; thread_ts?: string };

interface Destination {
  botToken: string;
  apiUrl?: string;
  to: Address;
}

/** A tick waits for this, so a longer rate limit is left to the outbox. */
const MAX_RATE_LIMIT_WAIT_MS = 5 * SECOND;

const FIXES: Record<string, string> = {
  not_in_channel: ' Invite the bot to the channel in slackChannel.',
  channel_not_found: ' Check slackChannel and the allowlist, and invite the bot to a private channel.',
};

function explain(error: unknown): Error {
  const refusal = refusalOf(error);
  if (!refusal) return new ChannelDown(`Slack could not be reached (${describeFailure(error)}).`);
  if (isDeadToken(error)) return new ChannelDown(`Slack refuses the bot token (${refusal}). Run \`aweek slack-init\`.`);
  return new Error(`Slack answered ${refusal}.${FIXES[refusal] ?? ''}`);
}

function lastLine({ kind, mend }: Notification, inChannel: boolean): string | undefined {
  if (kind === 'question') return `To answer, ${inChannel ? 'mention me' : 'reply'} in this thread.`;
  return mend && `At a terminal: ${mend}`;
}

const STANDINGS: Partial<Record<ResultState, string>> = {
  accepted: 'It is accepted.',
  discarded: 'It is discarded.',
  revising: 'It is being revised.',
};

/** What the owner must know before pressing a button, which is why it comes last. */
function cautionsFor({ kind, runId }: Notification, work: Work | undefined): string[] {
  if (kind !== 'result' || !runId) return [];
  if (!work) return ['The task has moved on since. Reply `show` to see it as it is now.'];
  const { continuedBy } = work.task.change ?? {};
  const standing = continuedBy ? `Its change goes on in ${continuedBy}.` : STANDINGS[work.state];
  return [...work.warnings.map((warning) => `Warning: ${warning}`), ...(standing ? [standing] : [])];
}

/** Gives the address of the thread that the message is in, or begins, and the message's own id. */
async function send(client: WebClient, to: Address, message: ReturnType<typeof messageFor>): Promise<[string, string]> {
  const { channel = to.channel, ts = '' } = await withRateLimitRetries(
    () => client.chat.postMessage({ ...to, ...message, ...NO_PREVIEWS }),
    MAX_RATE_LIMIT_WAIT_MS,
  ).catch((error: unknown) => Promise.reject(explain(error)));
  return [threadKeyOf(channel, to.thread_ts ?? ts), ts];
}

/** Posts the parts that an earlier try has not, and records the post. */
async function postParts(
  { project }: Delivery,
  client: WebClient,
  first: Address,
  { parts, ...shown }: Pick<Post, 'notification' | 'revision' | 'result'> & { parts: string[] },
): Promise<SlackProgress> {
  const { id, kind, taskId } = shown.notification;
  const buttons = actionsOf(shown).map((action) => buttonFor(action, shown));
  const text = digest(parts.join());
  const earlier = readProgress(project, id);
  const done = earlier?.partly?.text === text ? earlier.partly.parts : 0;
  let to = earlier && done > 0 ? addressOf(earlier.threadKey) : first;
  for (const [index, part] of [...parts.slice(0, -1).entries()].slice(done)) {
    const [threadKey] = await send(client, to, messageFor(part));
    to = addressOf(threadKey);
    await project.transactWhenFree((tx) => saveProgress(tx, id, { threadKey, partly: { text, parts: index + 1 } }));
  }

  const lastPart = parts.at(-1) ?? '';
  const last = messageFor(lastPart);
  if (buttons.length > 0) last.blocks.push({ type: 'actions', elements: buttons });
  const [threadKey, messageId] = await send(client, to, last);
  const progress = { threadKey, head: shown.result?.head };
  // A result of no task is the end of a chat reply, which its conversation knows already.
  if (kind === 'result' && !taskId) return progress;
  const post = { messageId, postedAt: toIso(Date.now()), ...shown, ...(buttons.length > 0 && { lastPart }) };
  project.transact((tx) => {
    savePost(tx, threadKey, post);
    saveProgress(tx, id, progress);
  });
  return progress;
}

/** Resolves only once Slack has accepted every part, and has taken or refused every file. */
export async function postNotification(
  given: Notification,
  delivery: Delivery,
  { botToken, apiUrl, to }: Destination,
): Promise<void> {
  const { project, env } = delivery;
  const mask = loadMask(project, env);
  const client = slackClient(botToken, apiUrl);
  const work = await workOfNotification(given, delivery);
  const { inline = [], uploads = [] } = work ? attachmentsOf(work) : {};
  const head = work?.diff?.head ?? work?.task.change?.head;

  let progress = readProgress(project, given.id);
  if (!progress || progress.partly) {
    const draft = showDraft(given, delivery);
    const paragraphs = [draft?.text ?? given.body, ...inline, cautionsFor(given, work).join('\n')];
    const notification = mask({ ...given, body: paragraphs.filter(Boolean).join('\n\n') });
    const parts = intoParts([
      notification.title,
      notification.body,
      lastLine(notification, !/^[DUW]/.test(to.channel)),
    ]);
    const result = work && { state: work.state, head };
    progress = await postParts(delivery, client, to, { notification, revision: draft?.revision, result, parts });
  }

  const thread = addressOf(progress.threadKey);
  async function say(text: string): Promise<void> {
    for (const part of intoParts([mask(text)])) await send(client, thread, messageFor(part));
  }
  // The diff of a later head would not be what the message's Accept merges.
  const shown = uploads.filter(({ isDiff }) => !isDiff || head === progress.head);
  const uploading = { project, client: slackClient(botToken, apiUrl, UPLOAD_TIMEOUT_MS), notification: given, say };
  if (shown.length > 0) await uploadAll(uploading, shown, progress);
}
