// Text on its way to and from Slack, which reads `<…>` as a mention or a link.
import { BAR, isQuoted } from '../../core/text/quote.ts';

export function threadKeyOf(channel: string, threadTs: string): string {
  return `slack:${channel}:${threadTs}`;
}

/** The arguments that address a thread in Slack's Web API. */
export function addressOf(threadKey: string): { channel: string; thread_ts: string } {
  const [, channel = '', threadTs = ''] = threadKey.split(':');
  return { channel, thread_ts: threadTs };
}

/** For a message's `text` and its blocks. */
export function escapeText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** For streamed Markdown, in which an escaped `&` would break links. It holds wherever the text is cut. */
export function escapeMarkdown(text: string): string {
  return text.replaceAll('<', '&lt;');
}

/** A message as its author typed it, without the mention of the bot. */
export function readMessageText(text: string, botUserId: string): string {
  // Some people type a colon or a comma after the name that they address.
  const unaddressed = text.replace(/^(<@[^<>]*>)[:,](?=\s)/, '$1');
  const unwrapped = unaddressed.replace(/<([^<>|]*)(?:\|([^<>|]*))?>/g, (_, target: string, label?: string) => {
    if (target === `@${botUserId}`) return '';
    if (/^[@#]/.test(target)) return label ? `${target[0]}${label}` : target;
    if (target.startsWith('!')) return label ?? `@${target.slice(1)}`;
    // Slack makes a link of whatever looks like an address, and keeps what was typed as its label.
    return !label || target.endsWith(label) ? (label ?? target) : `${label} (${target})`;
  });
  return unwrapped.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&').trim();
}

/** At most how many bytes a character takes once it is escaped and encoded. */
function weightOf(character: string): number {
  const point = character.codePointAt(0) ?? 0;
  if (point < 0x80) return escapeText(character).length;
  return point < 0x800 ? 2 : point < 0x1_0000 ? 3 : 4;
}

/** The longest start of the text that fits in `limit` bytes once escaped. It ends at a line or word if one is near. */
export function startThatFits(text: string, limit: number): string {
  let [end, size] = [0, 0];
  for (const character of text) {
    size += weightOf(character);
    if (size > limit) break;
    end += character.length;
  }
  if (end === text.length) return text;
  const start = text.slice(0, end);
  const boundary = ['\n', ' '].map((mark) => start.lastIndexOf(mark) + 1).find((at) => at > end / 2);
  return start.slice(0, boundary);
}

/** Slack takes 3,000 characters in one section. */
const MESSAGE_BYTES = 2900;

/** The text in pieces that each fit in a plain message. Joined, they are the text again. */
export function intoMessages(text: string): string[] {
  const pieces: string[] = [];
  for (let rest = text; rest; ) {
    const piece = startThatFits(rest, MESSAGE_BYTES);
    pieces.push(piece);
    rest = rest.slice(piece.length);
  }
  return pieces;
}

/** A quoted line that goes on in the next message has a bar there too. */
export function continueQuoteBars(pieces: readonly string[]): string[] {
  let inQuotation = false;
  return pieces.map((piece) => {
    const barred = inQuotation ? `${BAR} ${piece}` : piece;
    inQuotation = isQuoted(barred.slice(barred.lastIndexOf('\n') + 1));
    return barred;
  });
}
