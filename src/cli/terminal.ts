import { asName } from '../core/text/quote.ts';
import { literal, printable as safe } from '../core/text/text.ts';

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
const coloured = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : process.stdout.isTTY && TERM !== 'dumb');

export type Paint = (text: string) => string;

function style(open: number, close: number): Paint {
  return (text) => (coloured && text ? `\x1b[${open}m${text}\x1b[${close}m` : text);
}

export const bold = style(1, 22);
export const dim = style(2, 22);
export const red = style(31, 39);
export const green = style(32, 39);
export const yellow = style(33, 39);
export const cyan = style(36, 39);

export { safe };

/** Names that an agent may choose. */
const NAMES = /^(title|taskTitle|objectiveId|source|branch|path|file)$/;

/** A copy of plain data in which every string is safe. */
export function safeCopy<Data>(data: Data): Data {
  const clean = (field: string, value: unknown): unknown => {
    if (typeof value !== 'string') return value;
    return NAMES.test(field) ? asName(value) : safe(value);
  };
  return JSON.parse(JSON.stringify(data ?? null, clean));
}

export function toJson(data: unknown): string {
  return literal(JSON.stringify(data ?? null, null, 2));
}

/** One text, or lines among which `undefined` and `false` are left out. */
export type Lines = string | readonly (Lines | undefined | false)[];

export function flatten(lines: Lines | undefined | false): string[] {
  return typeof lines === 'string' ? [lines] : (lines || []).flatMap(flatten);
}

let statusShown = false;

/** Replaces the passing line at the foot of the terminal. Without text it erases it, as printing does. */
export function showStatus(text = ''): void {
  if (text || statusShown) process.stderr.write(`\r${text}\x1b[K`);
  statusShown = text !== '';
}

/** Writes to stdout as it is: pass outside text through `safe` first. */
export function print(lines: Lines): void {
  const all = flatten(lines);
  if (all.length === 0) return;
  showStatus();
  process.stdout.write(`${all.join('\n')}\n`);
}

/** A remark on stderr, so that it never mixes with a result. */
export function warn(text: string): void {
  showStatus();
  process.stderr.write(`${process.stderr.isTTY ? yellow(safe(text)) : safe(text)}\n`);
}

/** The terminal's width, and 80 in a pipe. */
export function columns(): number {
  return Math.max(40, process.stdout.columns || 80);
}
