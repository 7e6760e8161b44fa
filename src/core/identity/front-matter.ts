// The fields of an identity file. Hosts accept front matter that is not YAML, such as `description: Use when: x`, and
// one such line must not cost the others. So each field is read by itself.

/** The lines of each field's value, by its key in lower case. The first is what follows the key. */
export type Fields = ReadonlyMap<string, readonly string[]>;

export type Value = string | Value[] | { entries: [key: string, value: Value][] };

const BLOCK_MARK = /^[|>][+-]?\d?$/;
const KEY = /^(?<indent>\s*)["']?(?<key>[\w-]+)["']?\s*:(?<value>.*)$/s;
const TOP_LEVEL =
  /^(name|description|mode|model|tools|disallowedTools|permissions?|permissionMode|skills|mcpServers)$/i;

export function fieldsOf(header: string): Fields {
  const fields = new Map<string, string[]>();
  let open: string[] | undefined;
  for (const line of header.split('\n').filter((each) => !each.startsWith('#'))) {
    const { indent, key = '', value = '' } = KEY.exec(line)?.groups ?? {};
    // Nothing can be nested under a plain value, so there an indent is a stray one.
    const mayNest = open && (!open[0] || BLOCK_MARK.test(open[0]) || /^(["']).*(?<!\1)$/s.test(open[0]));
    if (key && (!indent || (!mayNest && TOP_LEVEL.test(key)))) {
      open = [value.trim()];
      fields.set(key.toLowerCase(), open);
    } else open?.push(line);
  }
  return fields;
}

export function textOf(lines: readonly string[] = []): string {
  const [first = '', ...rest] = lines.map((line) => line.trim());
  if (BLOCK_MARK.test(first)) return rest.join(first.startsWith('|') ? '\n' : ' ').trim();
  const folded = [first, ...rest].filter(Boolean).join(' ');
  if (/^'([^']|'')*'$/.test(folded)) return folded.slice(1, -1).replaceAll("''", "'");
  if (!/^"([^"\\]|\\.)*"$/.test(folded)) return folded;
  try {
    return JSON.parse(folded) as string;
  } catch {
    return folded.slice(1, -1);
  }
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'`;
const COMMENT = new RegExp(String.raw`(${QUOTED})|(?:^|\s)#.*`, 'g');
const ENTRY = new RegExp(String.raw`^(${QUOTED})\s*:\s*(.*)$|^([^"'[{(](?:[^(]|\(.*?\))*?)\s*:(?:\s+(.*))?$`, 's');
const PIECE = new RegExp(`${QUOTED}|.`, 'gs');
const MAX_DEPTH = 8;

/** Splits at each separator that is outside quotes and brackets. */
export function splitOutside(text: string, separator: RegExp): string[] {
  const parts: string[] = [];
  let [part, depth] = ['', 0];
  for (const piece of text.match(PIECE) ?? []) {
    if (/^[([{]$/.test(piece)) depth++;
    if (/^[)\]}]$/.test(piece)) depth--;
    if (depth <= 0 && piece.length === 1 && separator.test(piece)) {
      parts.push(part);
      part = '';
    } else part += piece;
  }
  return [...parts, part].map((each) => each.trim()).filter(Boolean);
}

function entryOf(text: string): [key: string, rest: string] | undefined {
  const [, quotedKey, afterQuoted, key = quotedKey, rest = afterQuoted] = ENTRY.exec(text) ?? [];
  return key === undefined ? undefined : [textOf([key]), rest ?? ''];
}

function inline(text: string, depth: number): Value {
  const items = (): string[] => splitOutside(text.slice(1).replace(/[\]}]$/, ''), /,/);
  if (depth > MAX_DEPTH || !/^[[{]/.test(text)) return textOf([text]);
  if (text.startsWith('[')) return items().map((item) => inline(item, depth + 1));
  const entries = items().map((item) => entryOf(item) ?? [item, '']);
  return { entries: entries.map(([key = '', rest = '']) => [key, inline(rest, depth + 1)]) };
}

const indentOf = (line: string): number => line.search(/\S/);
const isItem = (line: string): boolean => /^\s*-(\s|$)/.test(line);

function block(lines: readonly string[], depth: number): Value {
  const [first = ''] = lines;
  if (depth > MAX_DEPTH || (!isItem(first) && !entryOf(first.trim())))
    return inline(lines.map((line) => line.trim()).join(' '), depth);
  const groups: string[][] = [];
  for (const line of lines) {
    const isInner = isItem(line) === isItem(first) ? indentOf(line) > indentOf(first) : true;
    if (isInner) groups.at(-1)?.push(line);
    else groups.push([line]);
  }
  const unmarked = ([head = '', ...rest]: string[]): string[] => [head.replace('-', ' '), ...rest];
  if (isItem(first)) return groups.map((group) => block(unmarked(group).filter(hasText), depth + 1));
  return { entries: groups.flatMap((group) => entriesOf(group, depth)) };
}

/** Nothing can be nested under a plain value, so what is indented there is more entries. */
function entriesOf([head = '', ...below]: string[], depth: number): [string, Value][] {
  const [key, rest] = entryOf(head.trim()) ?? [head.trim(), ''];
  if (!rest) return [[key, block(below, depth + 1)]];
  if (/^[[{]/.test(rest) || below.length === 0) return [[key, inline([rest, ...below].join(' ').trim(), depth + 1)]];
  const more = block(below, depth + 1);
  return [[key, textOf([rest])], ...(isMap(more) ? more.entries : [])];
}

const hasText = (line: string): boolean => line.trim() !== '';

export function isMap(value: Value): value is { entries: [string, Value][] } {
  return typeof value === 'object' && !Array.isArray(value);
}

/** For a field that may hold a list or a map. Empty text stands for no value. */
export function structureOf(lines: readonly string[] = []): Value {
  const [first = '', ...rest] = lines.map((line) => line.replace(COMMENT, '$1').trimEnd());
  if (BLOCK_MARK.test(first)) return textOf([first, ...rest]);
  const value = first ? inline([first, ...rest].join(' ').trim(), 0) : block(rest.filter(hasText), 0);
  return value === 'null' || value === '~' ? '' : value;
}
