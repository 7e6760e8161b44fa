// Facts and feedback are markdown lists that the owner may edit: `- The text. (2026-12-25, where it came from)`.
// Any other line of prose is a note too, and one that is struck through no longer holds.
import { oneLine } from '../text/text.ts';

export interface Note {
  text: string;
  date?: string;
  source?: string;
  superseded: boolean;
}

/** A note with the lines of its file that it takes up, from `first` to `last`. */
export type PlacedNote = Note & { first: number; last: number };

const BULLET = /^\s*([-*+•]|\d+[.)])(\s+|$)/;
const NOT_A_NOTE = /^\s*(#+(\s|$)|>|<!--|([-*_=]\s*){3,}$|$)/;
/** It must end a line, so that no text which aweek appends can close one that the owner left open. */
const COMMENT = /^[ \t]*<!--(?:(?!<!--|-->).){0,20000}-->[ \t]*$/gms;
const ORIGIN = /\((\d{4}-\d\d-\d\d)(?:, ([^()]*))?\)$/;
const STRUCK = /^~~(.+)~~$/;

function readNote(written: string): Note {
  const whole = STRUCK.exec(written)?.[1];
  const [origin = '', date, source] = ORIGIN.exec(whole ?? written) ?? [];
  const body = (whole ?? written).slice(0, origin ? -origin.length : undefined).trim();
  const struck = whole === undefined ? STRUCK.exec(body)?.[1] : body;
  return { text: (struck ?? body).replace(/^\\(?=\\*~~)/, ''), date, source, superseded: struck !== undefined };
}

export function parseNotes(markdown: string): PlacedNote[] {
  const found: { written: string; first: number; last: number }[] = [];
  const lines = markdown.replace(COMMENT, (comment) => comment.replace(/[^\n]/g, '')).split('\n');
  lines.forEach((line, index) => {
    if (NOT_A_NOTE.test(line)) return;
    const previous = found.at(-1);
    if (previous?.last === index - 1 && /^\s/.test(line) && !BULLET.test(line) && !ORIGIN.test(previous.written)) {
      previous.written += ` ${oneLine(line)}`;
      previous.last = index;
    } else found.push({ written: oneLine(line.replace(BULLET, '')), first: index, last: index });
  });
  return found.map(({ written, ...place }) => ({ ...readNote(written), ...place })).filter(({ text }) => text);
}

function formatNote({ text, date, source, superseded }: Note): string {
  const body = oneLine(text).replace(/^(?=\\*~~)/, '\\');
  const from = source && oneLine(source).replaceAll('(', '[').replaceAll(')', ']');
  return `- ${superseded ? `~~${body}~~` : body}${date ? ` (${[date, from].filter(Boolean).join(', ')})` : ''}`;
}

export function appendNotes(markdown: string, notes: readonly Note[]): string {
  const lines = markdown.trimEnd().split('\n');
  const gap = BULLET.test(lines.at(-1) ?? '') ? [] : [''];
  return `${[...lines, ...gap, ...notes.map(formatNote)].join('\n')}\n`;
}

/** Replaces each note's lines with the note that `change` makes of it, or with none. Every other line stays. */
export function rewriteNotes(
  markdown: string,
  notes: readonly PlacedNote[],
  change: (note: Note) => Note | undefined,
): string {
  const lines = markdown.split('\n');
  for (const note of notes.toSorted((a, b) => b.first - a.first)) {
    const next = change(note);
    lines.splice(note.first, note.last - note.first + 1, ...(next ? [formatNote(next)] : []));
  }
  return lines.join('\n');
}

/** Two notes with one key say the same. */
export function noteKey(text: string): string {
  return oneLine(text)
    .normalize('NFC')
    .toLowerCase()
    .replace(/[.。]$/, '');
}

export function liveNotes<Kind extends Note>(notes: readonly Kind[]): Kind[] {
  return notes.filter(({ superseded }) => !superseded);
}
