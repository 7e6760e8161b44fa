// The words in Slack messages that were not written to aweek: those forwarded to it, and those above it in a thread.
import { readMessageText } from '../notify/slack/text.ts';
import type { Quotation } from './channel.ts';

type Fields = Record<string, unknown>;

/** Blocks hold blocks, and a forwarded message may hold another. */
const MAX_DEPTH = 12;
/** Where Slack's blocks and attachments keep their words, in reading order. */
const TEXT_FIELDS = ['pretext', 'title', 'text', 'value', 'fields', 'elements', 'blocks', 'message_blocks', 'message'];

const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
const objectsIn = (list: unknown): Fields[] => (Array.isArray(list) ? list.filter(isObject) : []);
const firstText = (...values: unknown[]): string | undefined =>
  values.find((value): value is string => typeof value === 'string' && value.trim() !== '');

/** A link's preview is an attachment too, but the message holds the link already. */
const isForward = (attachment: Fields): boolean => Boolean(attachment.is_share || attachment.is_msg_unfurl);

function wordsIn(value: unknown, depth = 0): string {
  if (typeof value === 'string') return value;
  if (!isObject(value) || depth > MAX_DEPTH || value.type === 'actions') return '';
  if (value.type === 'link') return `<${[value.url, value.text].flatMap((each) => firstText(each) ?? []).join('|')}>`;
  if (value.type === 'user') return `<@${firstText(value.user_id)}>`;
  // The elements of rich text are the pieces of one paragraph.
  const isParagraph = /^rich_text_(section|quote|preformatted)$/.test(String(firstText(value.type)));
  const parts = Array.isArray(value) ? value : TEXT_FIELDS.flatMap((name) => value[name]);
  const words = parts.map((part) => wordsIn(part, depth + 1)).filter(Boolean);
  if (isParagraph) return words.join('');
  // A message's text usually repeats its blocks.
  return [...new Set(words)].join('\n');
}

/** The words of a message or an attachment, with those of its own attachments, in which apps put their alerts. */
function textOf(message: Fields, depth = 0): string {
  const inner = objectsIn(message.message_blocks).flatMap((block) => objectsIn([block.message]));
  const attachments = depth < 3 ? [message, ...inner].flatMap((each) => objectsIn(each.attachments)) : [];
  // A person's text says all that their blocks do. An app's may be only a line for the lock screen.
  const isComplete = firstText(message.text) && !message.bot_id && !message.fields && !message.title;
  const own = (isComplete ? firstText(message.text) : wordsIn(message)) || firstText(message.fallback);
  const attached = attachments.map((each) => {
    const text = textOf(each, depth + 1);
    return isForward(each) ? `[Forwarded from ${authorOf(each)}]\n${text}` : text;
  });
  const files = objectsIn(message.files).map(
    ({ name }) => `[A file that was not read: ${firstText(name) ?? 'unnamed'}]`,
  );
  return [own, ...attached, ...files].filter(Boolean).join('\n');
}

function authorOf(message: Fields): string {
  const app = isObject(message.bot_profile) ? message.bot_profile.name : undefined;
  return firstText(message.author_name, message.username, app, message.user, message.author_id) ?? 'someone';
}

export function readQuotation(message: object, botUserId: string): Quotation {
  const fields: Fields = { ...message };
  // Whatever its sender has attached to a message is someone else's.
  const isAllTheirs = !fields.bot_id && objectsIn(fields.attachments).length === 0;
  return {
    author: authorOf(fields),
    text: readMessageText(textOf(fields), botUserId),
    writtenBy: isAllTheirs && !isForward(fields) ? firstText(fields.user) : undefined,
    isOwn: fields.user === botUserId,
  };
}

export function forwardsIn(attachments: unknown, botUserId: string): { forwarded: Quotation[]; hasFiles: boolean } {
  const forwards = objectsIn(attachments).filter(isForward);
  return {
    forwarded: forwards.map((each) => readQuotation(each, botUserId)),
    hasFiles: forwards.some(({ files }) => objectsIn(files).length > 0),
  };
}
