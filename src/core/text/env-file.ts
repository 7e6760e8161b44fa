import type { AweekError } from '../errors.ts';

// One entry: blank, a comment, or NAME=value with the value bare or in quotes. Quotes may span lines.
const ENTRY =
  /[^\S\n]*(?:(?:export[^\S\n]+)?([A-Za-z_]\w*)[^\S\n]*=(?:[^\S\n]*(?:"((?:\\[\s\S]|[^"\\])*)"|'([^']*)')[^\S\n]*(?:#[^\n]*)?|(?![^\S\n]*["'])([^\n]*))|#[^\n]*)?(?:\n|$)/y;
const MARKED_PUBLIC = /\s#[^\S\n]*public\s*$/i;
const ESCAPES: Record<string, string> = { n: '\n', '"': '"', '\\': '\\' };

export interface Variable {
  name: string;
  value: string;
  /** Its line ends in `# public`, which says that it is no secret. */
  isPublic: boolean;
}

/**
 * Reads a `.env` file. Libraries for this pass over a line that they cannot read and cut a value at any `#`, which
 * would lose or damage a secret in silence. Here a comment needs a space before it, and a bad line is refused.
 */
export function parseEnvFile(source: string, refuse: (flaw: string) => AweekError): Variable[] {
  const text = source.replace(/\r\n?/g, '\n');
  const variables = new Map<string, Variable>();
  for (let at = 0; at < text.length; at = ENTRY.lastIndex) {
    ENTRY.lastIndex = at;
    const entry = ENTRY.exec(text);
    // The line itself stays out of the message: it may hold a secret.
    if (!entry)
      throw refuse(`line ${text.slice(0, at).split('\n').length} is not NAME=value, or its quote is not closed.`);
    const [whole, name, doubleQuoted, singleQuoted, bare] = entry;
    const unescaped = doubleQuoted?.replace(/\\(.)/g, (pair, letter: string) => ESCAPES[letter] ?? pair);
    const value = unescaped ?? singleQuoted ?? (bare ?? '').replace(/\s#.*/s, '').trim();
    if (name) variables.set(name, { name, value, isPublic: MARKED_PUBLIC.test(whole) });
  }
  return [...variables.values()];
}
