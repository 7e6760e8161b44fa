// How an agent's text is set apart from aweek's own. A reason or a notification is plain text in which every line from
// outside begins with a bar, so that it stays marked wherever it goes. Views that can draw a quotation use `partsOf`.
import { oneLine, printable } from './text.ts';

export const BAR = '│';
/** Marks a command that aweek offers. */
export const ARROW = '→';

const LINE_BREAK = /\r\n?|[\n\v\f\u0085\u2028\u2029]/;

export const isQuoted = (line: string): boolean => line.startsWith(BAR);

/** The text with a bar before each line, and nothing in it that could move or hide one. */
export function quoted(text: string | undefined): string {
  const lines = printable((text ?? '').split(LINE_BREAK).join('\n')).replace(/^\s*\n/, '');
  if (!lines.trim()) return '';
  return lines
    .trimEnd()
    .split('\n')
    .map((line) => `${BAR} ${line}`.trimEnd())
    .join('\n');
}

/** For an error that may end in anyone's words. */
export function quotedAfterFirstLine(message: string): string {
  const [first, ...rest] = message.trim().split(LINE_BREAK);
  return prose(first, quoted(rest.join('\n')));
}

/** Joins sentences with a space. A quotation keeps its lines to itself. */
export function prose(...parts: (string | undefined | false)[]): string {
  return parts.reduce<string>((text, part) => {
    if (!text || !part) return text || part || '';
    const apart = isQuoted(part) || isQuoted(text.slice(text.lastIndexOf('\n') + 1));
    return `${text}${apart ? '\n' : ' '}${part}`;
  }, '');
}

export interface Part {
  /** Without bars. */
  text: string;
  isQuotation: boolean;
}

export function partsOf(text: string): Part[] {
  const parts: Part[] = [];
  for (const line of text.split('\n')) {
    const [isQuotation, last] = [isQuoted(line), parts.at(-1)];
    const bare = isQuotation ? line.slice(BAR.length).replace(/^ /, '') : line;
    if (last?.isQuotation === isQuotation) last.text += `\n${bare}`;
    else parts.push({ text: bare, isQuotation });
  }
  return parts;
}

/** For text that is about to be quoted as a whole. */
export function withoutBars(text: string): string {
  return partsOf(text)
    .map((part) => part.text)
    .join('\n');
}

/** An agent's words within a line. They cannot close the quotation marks. */
export function inQuotes(text: string): string {
  return `“${oneLine(printable(text)).replace(/[“”"]/g, "'")}”`;
}

/** A title or a file's name, which stands unquoted in aweek's lines: it gets one line, and offers no command. */
export function asName(text: string): string {
  return printable(text)
    .replace(/\s*[\n\u2028\u2029]\s*/g, ' ')
    .replace(new RegExp(`${ARROW}(?=\\s*aweek)`, 'g'), '->');
}

/** Text that may hold quotations, as one line. */
export function inline(text: string): string {
  return oneLine(
    partsOf(printable(text))
      .map((part) => (part.isQuotation ? inQuotes(part.text) : part.text))
      .join(' '),
  );
}

/** Whether a reason gives these words already. One from an earlier release has them without bars. */
export function quotes(reason: string | undefined, words: string): boolean {
  return reason !== undefined && (reason.includes(quoted(words)) || reason.includes(words));
}
