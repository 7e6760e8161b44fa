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

/** `1 task`, `3 tasks` */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** A title for work that came without one. */
export function titleFrom(prompt: string): string {
  return clip(prompt.trim().split(/\r?\n/, 1)[0] ?? '', 80);
}

/** Wraps text from outside for a prompt. The text cannot close the tag and pass for instructions. */
export function tagged(tag: string, text: string): string {
  return `<${tag}>\n${text.replace(new RegExp(`<(?=\\s*/?\\s*${tag})`, 'gi'), '&lt;').trim()}\n</${tag}>`;
}
