// aweek's own commands as people type them on a phone: with capitals, stray spaces, a full stop or copied formatting.

/** Whether the text is that one word. */
export function isWord(text: string, word: string): boolean {
  return text.toLowerCase().replace(/[.!?]$/, '') === word;
}

/** Without the backticks or bold that come along when an example is copied. */
const unformatted = (text: string): string =>
  text.replace(/^`([^`]+)`$/, '$1').replace(/^([*_`])([^*_`\s]+)\1(?=[\s:：])/, '$2');

/** `writer: check the links`. `to` is in lower case, and `words` may be empty. */
export function readAddress(text: string): { to: string; words: string } | undefined {
  const [, name, words = ''] = /^@?([a-z0-9-]{1,64})[^\S\n]*[:：](.*)$/is.exec(unformatted(text)) ?? [];
  return name ? { to: name.toLowerCase(), words: words.trim() } : undefined;
}

const VERBS = ['show', 'revise', 'accept', 'discard'] as const;
const RESULT_COMMAND = /^([a-z]+)(?:\s+`?((?:task|routine)-[\w-]{1,120})`?)?(?:\s*[:：,]|\s|[.!]?$)(.*)$/is;

export interface ResultCommand {
  verb: (typeof VERBS)[number];
  id?: string;
  words: string;
}

/** Only `revise` takes words. "Show me why" and "accept it if…" are for the assistant. */
export function readResultCommand(text: string): ResultCommand | undefined {
  const [, first = '', id, rest = ''] = RESULT_COMMAND.exec(unformatted(text)) ?? [];
  const verb = VERBS.find((each) => each === first.toLowerCase());
  const words = rest.trim();
  return verb && (verb === 'revise' || !words)
    ? { verb, id: id?.replace(/^./, (c) => c.toLowerCase()), words }
    : undefined;
}
