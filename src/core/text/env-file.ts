import type { AweekError } from '../errors.ts';

const SPACE = String.raw`[^\S\n]`;
const QUOTED = String.raw`"(?<double>(?:\\[\s\S]|[^"\\])*)"|'(?<single>[^']*)'|\x60(?<backticked>[^\x60]*)\x60`;
// A backtick that is never closed is part of the value, as it is for dotenv and Node.
const VALUE = String.raw`${SPACE}*(?:${QUOTED})${SPACE}*(?<comment>#[^\n]*)?|(?!${SPACE}*["'])(?<bare>[^\n]*)`;
/** Blank, a comment, or NAME=value with the value bare or in quotes. Quotes may span lines. */
const ENTRY = new RegExp(
  String.raw`${SPACE}*(?:(?:export${SPACE}+)?(?<name>[A-Za-z_][\w.-]*)${SPACE}*=(?:${VALUE})|#[^\n]*)?(?:\n|$)`,
  'y',
);
const ESCAPES: Record<string, string> = { n: '\n', '"': '"', '\\': '\\' };

export interface Variable {
  name: string;
  value: string;
  /** What the comment at the end of its line says that it is. */
  mark?: 'secret' | 'public';
}

interface Entry {
  /** Where it begins in the file. */
  at: number;
  text: string;
  variable?: Variable;
  isBad?: boolean;
}

/** `# public key` is a description and must unmask nothing. `# secret key` errs on the safe side. */
function markIn(comment: string): Variable['mark'] {
  return /(^|\s)#\s*public\s*$/i.test(comment) ? 'public' : /(^|\s)#\s*secret\b/i.test(comment) ? 'secret' : undefined;
}

function variableOf(groups: Record<string, string | undefined>): Variable | undefined {
  const { name, double, single, backticked, bare = '' } = groups;
  if (!name) return undefined;
  const comment = groups.comment ?? /\s#.*/s.exec(bare)?.[0] ?? '';
  const unescaped = double?.replace(/\\(.)/g, (pair, letter: string) => ESCAPES[letter] ?? pair);
  const value = unescaped ?? single ?? backticked ?? bare.slice(0, bare.length - comment.length).trim();
  return { name, value, mark: markIn(comment) };
}

/** Goes on at the next line after one that it cannot read. */
function* entriesOf(text: string): Generator<Entry> {
  for (let at = 0; at < text.length; ) {
    ENTRY.lastIndex = at;
    const match = ENTRY.exec(text);
    const end = match ? ENTRY.lastIndex : text.indexOf('\n', at) + 1 || text.length;
    yield { at, text: text.slice(at, end), variable: variableOf(match?.groups ?? {}), isBad: !match };
    at = end;
  }
}

const withLineFeeds = (source: string): string => source.replace(/\r\n?/g, '\n');

/**
 * Reads a `.env` file. Libraries for this pass over a line that they cannot read and cut a value at any `#`, which
 * would lose or damage a secret in silence. Here a comment needs a space before it, and a bad line is refused.
 */
export function parseEnvFile(source: string, refuse: (flaw: string) => AweekError): Variable[] {
  const text = withLineFeeds(source);
  const variables = new Map<string, Variable>();
  // The line itself stays out of the message: it may hold a secret.
  const refuseLine = (at: number, flaw: string): AweekError =>
    refuse(`line ${text.slice(0, at).split('\n').length} ${flaw}.`);
  for (const { at, variable, isBad } of entriesOf(text)) {
    if (isBad) throw refuseLine(at, 'is not NAME=value, or its quote is not closed');
    // Node would refuse it too, but quote the value.
    if (variable?.value.includes('\0')) throw refuseLine(at, 'holds a NUL character, which no variable can');
    if (variable) variables.set(variable.name, variable);
  }
  return [...variables.values()];
}

/** The best guess at a line that is not a variable: `NAME: value`, `set NAME="value`, or a value alone. */
function guess(line: string): Variable {
  const [, name = '', rest = line] = /^[#\s]*(?:\w+ )?([\w.-]+)\s*(?:=|:(?!\/))(.*)/.exec(line) ?? [];
  const [, value = ''] = /^\s*(?:["'`]|(?=\S))([^"'`]*)/.exec(rest.replace(/\s#.*/s, '')) ?? [];
  return { name, value: value.trim(), mark: markIn(rest) };
}

/** All that a `.env` file may hold, for masking: also values that are set twice, commented out or on a bad line. */
export function valuesInEnvFile(source: string): Variable[] {
  return [...entriesOf(withLineFeeds(source))].flatMap(
    ({ text, variable, isBad }) => variable ?? (isBad || /^\s*#\s*(export )?\w+=/.test(text) ? guess(text) : []),
  );
}
