/** The text, or its start and an ellipsis, in at most `limit` characters. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** Every run of white space, line breaks included, becomes one space. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** One word for a POSIX shell, whatever it holds. */
export function shellQuote(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** For a regular expression without the `u` flag that matches exactly this text. */
export function escapeRegExp(text: string): string {
  return text.replace(/\W/g, '\\$&');
}

/** Text that is not validly percent-encoded, such as `100%`, stays as it is. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** `1 task`, `3 tasks` */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** A title for work that came without one. */
export function titleFrom(prompt: string): string {
  return clip(prompt.trim().split('\n', 1)[0]?.trimEnd() ?? '', 80);
}

/** Wraps text from outside for a prompt. The text cannot close the tag and pass for instructions. */
export function tagged(tag: string, text: string): string {
  return `<${tag}>\n${text.replace(new RegExp(`<(?=\\s*/?\\s*${tag})`, 'gi'), '&lt;').trim()}\n</${tag}>`;
}

/** Characters that move the cursor, start an escape or reorder a line. Tabs and line feeds are text. */
const CONTROLS = /(?![\t\n])[\p{Cc}\p{Bidi_Control}]/gu;

const ESCAPE = '\x1b';

/** Colours and cursor moves, which go whole. They hold no quote, so a quoted command stays quoted without them. */
const SEQUENCES = new RegExp(`${ESCAPE}\\[[\\d;?]*[A-Za-z]`, 'g');

/** Text from an agent, a user or a file, without anything that a terminal would act on or that reorders a line. */
export function printable(text: string): string {
  return text.replace(SEQUENCES, '').replace(CONTROLS, '');
}

/** The same text with its control characters spelt out, for where dropping any of it would mislead. */
export function literal(text: string): string {
  return text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Spells out what takes no room on a screen too, since it would be sent or merged all the same. */
export function visible(text: string): string {
  return literal(text).replace(/[\p{Cf}\p{Zl}\p{Zp}]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
}
