// Text laid out by its width on screen, where a CJK character takes two columns and colour none.

import { stripVTControlCharacters } from 'node:util';
import stringWidth from 'string-width';
import { ARROW, BAR, isQuoted, withoutBars } from '../core/text/quote.ts';
import { columns, dim } from './terminal.ts';

const GAP = '  ';
const NARROWEST = 8;
const graphemes = new Intl.Segmenter();

export function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}

/** The longest start of the text that fits. */
function head(text: string, width: number): string {
  let [end, used] = [0, 0];
  for (const { segment } of graphemes.segment(text.slice(0, width * 16))) {
    used += widthOf(segment);
    if (used > width) break;
    end += segment.length;
  }
  return text.slice(0, end);
}

const unbroken = (text: string): string => text.replace(/[\t\n]+/g, ' ');

/** One line of at most `width` columns. Text that had to be cut ends in an ellipsis and loses its colour. */
export function fit(text: string, width: number): string {
  const line = unbroken(text);
  return widthOf(line) <= width ? line : `${head(stripVTControlCharacters(line), width - 1)}…`;
}

export function pad(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - widthOf(text)));
}

/** A CJK character with the punctuation that closes it, or a word, in which a `command` counts as one. */
const WORDS =
  /\s*(?:[\u3000-\u9fff\uff00-\uffef][、。，！？：；）」』]*|(?:`aweek [^`]{1,200}`|[^\s\u3000-\u9fff\uff00-\uffef])+)/g;

function wrapLine(text: string, room: number): string[] {
  const lines = [''];
  for (const word of text.replaceAll('\t', '  ').trimEnd().match(WORDS) ?? []) {
    const line = lines.pop() ?? '';
    lines.push(...(line && widthOf(line + word) > room ? [line, word.trimStart()] : [line + word]));
  }
  return lines;
}

/** What the terminal wraps has no bar. Only a path or an address is left to it, so that it can be copied. */
function cutToFit(line: string, room: number): string[] {
  if (/^[!-~]*$/.test(line) || widthOf(line) <= room) return [line];
  const pieces: string[] = [];
  for (let rest = line; rest; ) {
    const piece = head(rest, room) || rest.slice(0, room);
    pieces.push(piece);
    rest = rest.slice(piece.length);
  }
  return pieces;
}

/**
 * Uncoloured prose as indented lines. It breaks at spaces and within CJK text; a long path or address stays whole.
 * A quotation keeps its bar on every line. Prose never offers a command, so an arrow in it is somebody else's.
 */
export function wrap(text: string, indent = '', width = columns()): string[] {
  const room = width - indent.length;
  const roomInQuote = room - `${BAR} `.length;
  const barred = (words: string): string[] =>
    wrapLine(words, roomInQuote)
      .flatMap((line) => cutToFit(line, roomInQuote))
      .map((line) => `${BAR} ${line}`.trimEnd());
  return text
    .split('\n')
    .flatMap((line) =>
      isQuoted(line)
        ? barred(withoutBars(line))
        : wrapLine(line, room).flatMap((each) => (each.trimStart().startsWith(ARROW) ? barred(each) : each)),
    )
    .map((line) => line && indent + line);
}

export interface TableOptions {
  /** The indexes of columns that are never cut, such as ids. */
  keep?: readonly number[];
  /** The indexes of columns that hold numbers. */
  right?: readonly number[];
  width?: number;
}

/** Lines that fit the terminal: the widest columns give way. Without headings, pass `[]`. */
export function table(
  headings: readonly string[],
  rows: readonly (readonly string[])[],
  { keep = [], right = [], width = columns() }: TableOptions = {},
): string[] {
  const cells = [...(headings.length > 0 ? [headings.map(dim)] : []), ...rows].map((row) => row.map(unbroken));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, Math.min(width, widthOf(row[column] ?? ''))), 0),
  );
  for (let over = widths.reduce((sum, each) => sum + each + GAP.length, -GAP.length) - width; over > 0; over--) {
    const yielding = widths.map((each, column) => (keep.includes(column) ? 0 : each));
    const widest = Math.max(...yielding);
    if (widest <= NARROWEST) break;
    widths[yielding.indexOf(widest)] = widest - 1;
  }
  const cell = (text: string, room: number, column: number): string => {
    const shown = keep.includes(column) ? text : fit(text, room);
    return right.includes(column) ? pad('', room - widthOf(shown)) + shown : pad(shown, room);
  };
  return cells.map((row) =>
    widths
      .map((room, column) => cell(row[column] ?? '', room, column))
      .join(GAP)
      .trimEnd(),
  );
}

/** As long as the id of a planned task. */
const USUAL_ID = 17;

/** A table whose last column holds ids, which are never cut. On a narrow screen a long one goes under its row. */
export function tableWithIds(
  headings: readonly string[],
  rows: readonly (readonly string[])[],
  { keep = [], right, width = columns() }: TableOptions = {},
): string[] {
  const room = width >= 110 ? width : width >= 72 ? USUAL_ID : 0;
  const ids = rows.map((row) => row.at(-1) ?? '');
  const cells = rows.map((row) =>
    row.map((text, at) => (at < row.length - 1 ? text : text.length > room ? '' : dim(text))),
  );
  const options = { keep: [...keep, (rows[0]?.length ?? 0) - 1], right, width };
  const lines = table(
    ids.some((id) => id.length <= room) ? headings : headings.map((text, at) => (at < headings.length - 1 ? text : '')),
    cells,
    options,
  );
  const under = (id: string): string[] => (id.length > room ? [`  ${dim(id)}`] : []);
  return lines.flatMap((line, at) => [line, ...under(ids[at - lines.length + rows.length] ?? '')]);
}
