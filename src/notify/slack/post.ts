// One notification as Slack messages. What does not fit in the first follows in its thread, and the buttons come last.

import type { KnownBlock } from '@slack/web-api';
import type { Notification } from '../../core/notification.ts';
import { partsOf } from '../../core/text/quote.ts';
import { SECOND, toIso } from '../../core/time/instant.ts';
import { savePost } from '../../store/records/slack-threads.ts';
import { loadMask } from '../../store/secrets.ts';
import { ChannelDown, type Delivery } from '../channel.ts';
import { showDraft } from '../draft.ts';
import { describeFailure, isDeadToken, NO_PREVIEWS, patiently, refusalOf, slackClient } from './api.ts';
import { actionsOf, buttonFor, plainText } from './buttons.ts';
import { escapeText, intoMessages, keepingBars, threadKeyOf } from './text.ts';

interface Destination {
  botToken: string;
  apiUrl?: string;
  /** `channel` may be a member's id, for a DM. */
  to: { channel: string; thread_ts?: string };
}

/** A tick waits for this, so a longer rate limit is left to the outbox. */
const PATIENCE_MS = 5 * SECOND;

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

/** Neither kind of block takes a command's asterisks and backticks for formatting. Slack draws a quotation's bar. */
function blockFor(piece: string): KnownBlock {
  const parts = partsOf(piece).filter(({ text }) => text.trim());
  if (!parts.some(({ isQuotation }) => isQuotation)) return { type: 'section', text: plainText(escapeText(piece)) };
  const elements = parts.map(({ text, isQuotation }) => ({
    type: isQuotation ? ('rich_text_quote' as const) : ('rich_text_section' as const),
    elements: [{ type: 'text' as const, text }],
  }));
  return { type: 'rich_text', elements };
}

/** Resolves only once Slack has accepted every part. */
export async function postNotification(
  given: Notification,
  delivery: Delivery,
  destination: Destination,
): Promise<void> {
  const { project, env } = delivery;
  const draft = showDraft(given, delivery);
  const notification = loadMask(project, env)({ ...given, body: draft?.text ?? given.body });
  const revision = draft?.revision;
  const buttons = actionsOf({ notification, revision }).map(buttonFor);
  const text = [notification.title, notification.body, lastLine(notification, !/^[DUW]/.test(destination.to.channel))];
  const pieces = keepingBars(intoMessages(text.filter(Boolean).join('\n\n'))).filter((piece) => piece.trim());

  const client = slackClient(destination.botToken, destination.apiUrl);
  let { to } = destination;
  let messageId = '';
  for (const [index, piece] of pieces.entries()) {
    const blocks = [blockFor(piece)];
    if (index === pieces.length - 1 && buttons.length > 0) blocks.push({ type: 'actions', elements: buttons });
    const message = { ...to, text: escapeText(piece), blocks, ...NO_PREVIEWS };
    const { channel = to.channel, ts = '' } = await patiently(
      () => client.chat.postMessage(message),
      PATIENCE_MS,
    ).catch((error: unknown) => Promise.reject(explain(error)));
    to = { channel, thread_ts: to.thread_ts ?? ts };
    messageId = ts;
  }

  // A result of no task is the end of a chat reply, which its conversation knows already.
  if (notification.kind === 'result' && !notification.taskId) return;
  const post = { messageId, postedAt: toIso(Date.now()), notification, revision };
  project.transact((tx) => savePost(tx, threadKeyOf(to.channel, to.thread_ts ?? messageId), post));
}
