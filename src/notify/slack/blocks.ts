// Text as Slack's blocks. Neither kind takes a command's asterisks and backticks for formatting.
import type { KnownBlock } from '@slack/web-api';
import { partsOf } from '../../core/text/quote.ts';
import { plainText } from './buttons.ts';
import { continueQuoteBars, escapeText, intoMessages } from './text.ts';

/** The text in parts that each fit in one message. */
export function intoParts(paragraphs: readonly (string | undefined | false)[]): string[] {
  return continueQuoteBars(intoMessages(paragraphs.filter(Boolean).join('\n\n'))).filter((part) => part.trim());
}

/** Slack draws a quotation's bar. */
function blockFor(part: string): KnownBlock {
  const passages = partsOf(part).filter(({ text }) => text.trim());
  if (!passages.some(({ isQuotation }) => isQuotation)) return { type: 'section', text: plainText(escapeText(part)) };
  const elements = passages.map(({ text, isQuotation }) => ({
    type: isQuotation ? ('rich_text_quote' as const) : ('rich_text_section' as const),
    elements: [{ type: 'text' as const, text }],
  }));
  return { type: 'rich_text', elements };
}

export function messageFor(part: string): { text: string; blocks: KnownBlock[] } {
  return { text: escapeText(part), blocks: [blockFor(part)] };
}
