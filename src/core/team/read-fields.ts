// The part of YAML that settings need: fields, lists, quotes, blocks and comments. The schema gives each value its type,
// so `cron: */5 * * * *` and `gate: [ -s todo.txt ]` are text. There are no tags or anchors for a stranger's file to use.
import type { TSchema } from '@sinclair/typebox';
import { clip } from '../text/text.ts';

interface Line {
  number: number;
  text: string;
}

/** A field or a list's item: the rest of its own line, and the lines under it. */
interface Entry extends Line {
  below: Line[];
}

export class BadLine extends Error {
  readonly hint: string;

  constructor({ number }: Line, flaw: string, hint: string) {
    super(`line ${number} ${flaw}.`);
    this.hint = hint;
  }
}

const FIELD = /^["']?([A-Za-z][\w-]*)["']?\s*:(?:\s(.*))?$/s;
const ITEM = /^-(\s|$)/;
const QUOTED = /^("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(?:\s+#.*)?$/s;
const BLOCK = /^([|>])([+-]?)(?:\s+#.*)?$/;
const BOOLEANS = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));

const indentOf = ({ text }: Line): number => text.length - text.trimStart().length;
const isBlank = ({ text }: Line): boolean => /^(#|$)/.test(text.trimStart());
const isA = (schema: TSchema | undefined, type: string): boolean => [schema?.type].flat().includes(type);

/** A list may stand at the indent of its field. */
function entriesOf(lines: readonly Line[], areItems: boolean): Entry[] {
  const entries: Entry[] = [];
  let indent = 0;
  for (const line of lines) {
    const [open, text] = [entries.at(-1), line.text.trim()];
    if (open && (!text || indentOf(line) > indent || (!areItems && ITEM.test(text)))) open.below.push(line);
    else if (!isBlank(line)) {
      indent = indentOf(line);
      entries.push({ number: line.number, text, below: [] });
    }
  }
  return entries;
}

function readMap(lines: readonly Line[], schema: TSchema | undefined): Record<string, unknown> {
  const fields = new Map<string, unknown>();
  for (const entry of entriesOf(lines, false)) {
    const [, name, text = ''] = FIELD.exec(entry.text) ?? [];
    if (!name)
      throw new BadLine(entry, `is no field: ${clip(entry.text, 60)}`, 'Write a name, a colon, a space and the value.');
    if (fields.has(name)) throw new BadLine(entry, `gives "${name}" a second time`, 'Keep one of the two.');
    fields.set(name, readValue({ ...entry, text: text.trim() }, schema?.properties?.[name]));
  }
  return Object.fromEntries([...fields].filter(([, value]) => value !== undefined));
}

function readValue(entry: Entry, schema: TSchema | undefined): unknown {
  const block = BLOCK.exec(entry.text);
  if (block) return readBlock(entry.below, block[1] === '>');
  const below = entry.below.filter((line) => !isBlank(line));
  const [first] = below;
  if (first && isBlank(entry)) {
    if (ITEM.test(first.text.trim())) return entriesOf(entry.below, true).map((item) => readItem(item, schema?.items));
    if (isA(schema, 'object') && FIELD.test(first.text.trim())) return readMap(entry.below, schema);
  }
  const stray = below.find(({ text }) => FIELD.test(text.trim()) || ITEM.test(text.trim()));
  if (stray)
    throw new BadLine(stray, 'is indented under a field that has its value', 'Remove the indent, or start a | block.');
  const line = {
    ...entry,
    text: [entry, ...below].flatMap((each) => (isBlank(each) ? [] : each.text.trim())).join(' '),
  };
  if (/^(null|~|)$/.test(line.text)) return undefined;
  if (isA(schema, 'array')) return readInlineList(line, schema?.items);
  if (isA(schema, 'object') && /^\{\S/.test(line.text))
    throw new BadLine(line, 'has fields in braces', 'Give each field a line of its own, indented.');
  return readScalar(line, schema);
}

function readItem(item: Entry, schema: TSchema | undefined): unknown {
  if (!ITEM.test(item.text)) throw new BadLine(item, 'is in a list, but is no item', 'Begin it with "- ".');
  return readValue({ ...item, text: item.text.slice(1).trim() }, schema);
}

function readBlock(lines: readonly Line[], isFolded: boolean): string {
  const indent = lines.reduce((least, line) => (line.text.trim() ? Math.min(least, indentOf(line)) : least), Infinity);
  const text = lines.map((line) => line.text.slice(indent)).join('\n');
  return (isFolded ? text.replace(/(?<!\n)\n(?!\n)/g, ' ') : text).trim();
}

function readInlineList(line: Line, schema: TSchema | undefined): unknown[] {
  const [, inside] = /^\[(.*)\]$/s.exec(withoutComment(line.text)) ?? [];
  if (inside === undefined && !QUOTED.test(line.text) && /^\[|,/.test(withoutComment(line.text)))
    throw new BadLine(line, 'is not a whole list', 'Write [one, two], or each item on a line that begins with "- ".');
  const items = inside?.match(/(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^,])+/g) ?? (inside === undefined ? [line.text] : []);
  return items.flatMap((text) => (text.trim() ? [readScalar({ ...line, text: text.trim() }, schema)] : []));
}

/** `#12` and a `#` inside quotes are text. */
function withoutComment(text: string): string {
  const comment = [...text.matchAll(/"[^"]*"|'[^']*'|\s#(?=\s|$)/g)].find(([found]) => /^\s/.test(found));
  return text.slice(0, comment?.index).trimEnd();
}

function unquoted(line: Line): string {
  const [, quoted = ''] = QUOTED.exec(line.text) ?? [];
  if (quoted.startsWith("'")) return quoted.slice(1, -1).replaceAll("''", "'");
  try {
    return JSON.parse(quoted);
  } catch {
    const hint = "Put the whole value in single quotes, and write each ' inside it twice.";
    throw new BadLine(line, 'begins with a quote, but is not one quoted text', hint);
  }
}

/** What does not fit its type stays text, for the schema to refuse. */
function readScalar(line: Line, schema: TSchema | undefined): unknown {
  const text = /^["']/.test(line.text) ? unquoted(line) : withoutComment(line.text);
  if (isA(schema, 'boolean')) return BOOLEANS.get(text.toLowerCase()) ?? text;
  if (isA(schema, 'integer')) return /^\d[\d_]*$/.test(text) ? Number(text.replaceAll('_', '')) : text;
  if (isA(schema, 'number')) return /^\d+(\.\d+)?(e[+-]\d+)?$/.test(text) ? Number(text) : text;
  return schema?.enum ? text.toLowerCase() : text;
}

const linesOf = (text: string): Line[] => text.split('\n').map((each, at) => ({ number: at + 1, text: each }));
const isFence = ({ text }: Line): boolean => text.trimEnd() === '---';

/** Throws BadLine. The result is still to be checked against the schema. */
export function readFields(text: string, schema: TSchema): Record<string, unknown> {
  return readMap(
    linesOf(text).filter((line) => !isFence(line)),
    schema,
  );
}

/** The same for markdown that begins with fields between two lines of `---`. */
export function readFrontMatter(text: string, schema: TSchema): { fields: Record<string, unknown>; body: string } {
  const lines = linesOf(text);
  const first = lines.find((line) => line.text.trim()) ?? { number: 1, text: '' };
  if (!isFence(first))
    throw new BadLine(first, 'is not ---', 'Begin the file with its fields, between two lines of ---.');
  const last = lines.slice(first.number).find(isFence);
  if (!last) throw new BadLine(first, 'opens fields that are never closed', 'Add a line of --- after them.');
  const body = lines.slice(last.number).map((line) => line.text);
  return { fields: readMap(lines.slice(first.number, last.number - 1), schema), body: body.join('\n').trim() };
}
