// Slack's payloads, reduced to the messages and button presses of people.
import { Type } from '@sinclair/typebox';
import { conforms } from '../core/validate.ts';
import { readMessageText, threadKeyOf } from '../notify/slack/text.ts';
import type { Message, Press } from './channel.ts';
import { forwardsIn } from './quotations.ts';
import { readReviseForm } from './revise-form.ts';

const ChannelId = Type.String({ pattern: '^[A-Z0-9]{1,40}$' });
const Timestamp = Type.String({ pattern: '^\\d{1,20}\\.\\d{1,20}$' });
const place = { ts: Timestamp, thread_ts: Type.Optional(Timestamp) };

const MessagePayload = Type.Object({
  team_id: Type.Optional(Type.String()),
  event: Type.Object({
    type: Type.Union([Type.Literal('message'), Type.Literal('app_mention')]),
    // Every other subtype is Slack's own doing: an edit, a deletion, a join.
    subtype: Type.Optional(Type.Union([Type.Literal('file_share'), Type.Literal('thread_broadcast')])),
    channel: ChannelId,
    ...place,
    user: Type.String(),
    user_team: Type.Optional(Type.String()),
    text: Type.Optional(Type.String()),
    files: Type.Optional(Type.Array(Type.Unknown())),
    attachments: Type.Optional(Type.Unknown()),
    bot_id: Type.Optional(Type.Unknown()),
    edited: Type.Optional(Type.Unknown()),
  }),
});

const PressPayload = Type.Object({
  type: Type.Literal('block_actions'),
  user: Type.Object({ id: Type.String() }),
  channel: Type.Object({ id: ChannelId }),
  message: Type.Object({
    ...place,
    text: Type.Optional(Type.String()),
    blocks: Type.Optional(Type.Array(Type.Object({ type: Type.String() }))),
  }),
  trigger_id: Type.Optional(Type.String()),
  actions: Type.Array(Type.Object({ action_id: Type.String() })),
});

/** Undefined for whatever is not a person's new message or press. */
export function readInbound(payload: unknown, botUserId: string): Message | Press | undefined {
  if (conforms(PressPayload, payload)) {
    const { user, channel, message, actions } = payload;
    const threadKey = threadKeyOf(channel.id, message.thread_ts ?? message.ts);
    return {
      type: 'press',
      threadKey,
      messageId: message.ts,
      user: user.id,
      action: actions[0]?.action_id ?? '',
      shown: message,
      trigger: payload.trigger_id,
    };
  }
  if (!conforms(MessagePayload, payload)) return readReviseForm(payload);
  const { event } = payload;
  if (event.bot_id || event.edited || event.user === botUserId) return undefined;
  const text = event.text ?? '';
  const isDirect = event.channel.startsWith('D');
  const { forwarded, hasFiles } = forwardsIn(event.attachments, botUserId);
  return {
    type: 'message',
    threadKey: threadKeyOf(event.channel, event.thread_ts ?? event.ts),
    messageId: event.ts,
    user: event.user,
    text: readMessageText(text, botUserId),
    addressed: event.type === 'app_mention' || isDirect || text.includes(`<@${botUserId}`),
    isDirect,
    hasFiles: hasFiles || Boolean(event.files?.length),
    forwarded,
    team: event.user_team ?? payload.team_id ?? '',
  };
}
