// The owner's notes on a result. The dashboard writes nothing to the project, so they live in this browser until sent.
import { useState, useSyncExternalStore } from 'react';
import type { Revision } from '../../core/result/result.ts';
import { asName, inQuotes } from '../../core/text/quote.ts';
import { clip, printable } from '../../core/text/text.ts';
import { aweek } from '../ui/shell-words.ts';

/** With its code, so that a note never moves to whatever a later version has on that line. */
export interface Line {
  path: string;
  number: number;
  removed: boolean;
  code: string;
}

export interface Note {
  /** Absent on the note about the whole result. */
  line?: Line;
  text: string;
  /** How many revisions there had been when it was written. */
  round: number;
}

export interface Notes {
  all: Note[];
  textAt(line?: Line): string | undefined;
  write(line: Line | undefined, text: string): void;
  remove(line?: Line): void;
}

const LONGEST_CODE = 120;

export const keyOfLine = (line?: Line): string =>
  line ? JSON.stringify([line.path, line.number, line.removed, line.code]) : '';

export function nameOfLine({ path, number, removed }: Line): string {
  return `${asName(path)}, ${removed ? 'removed line' : 'line'} ${number}`;
}

function describeNote({ line, text }: Note): string {
  const words = printable(text).trim();
  if (!line) return words;
  const code = line.code.trim() && ` (${inQuotes(clip(line.code.trim(), LONGEST_CODE))})`;
  return `${nameOfLine(line)}${code}: ${words}`;
}

/** The note about the whole result comes first, and the others in the order of their files and lines. */
export function writtenOf(notes: readonly Note[]): Note[] {
  return notes
    .filter(({ text }) => text.trim())
    .sort(
      (a, b) => (a.line?.path ?? '').localeCompare(b.line?.path ?? '') || (a.line?.number ?? 0) - (b.line?.number ?? 0),
    );
}

export function reviseCommand(id: string, notes: readonly Note[]): string {
  const text = writtenOf(notes).map(describeNote).join('\n');
  if (!text) return aweek('revise', id);
  // Words that begin with a dash would be read as a flag.
  return aweek('revise', id, ...(text.startsWith('-') ? ['--'] : []), text);
}

function isNote(value: Partial<Note> | null): value is Note {
  const { line, text, round } = value ?? {};
  const hasPlace = !line || (typeof line.path === 'string' && typeof line.code === 'string');
  return hasPlace && typeof text === 'string' && typeof round === 'number';
}

function parseNotes(stored: string | null): Note[] {
  try {
    return JSON.parse(stored ?? '[]').filter(isNote);
  } catch {
    return [];
  }
}

function readStored(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

const listeners = new Set<() => void>();

/** The browser announces only what other tabs store. */
function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  addEventListener('storage', listener);
  return () => {
    listeners.delete(listener);
    removeEventListener('storage', listener);
  };
}

/** A note that a revision has taken to the agent is gone. `isKept` is false if the browser refuses to store them. */
export function useNotes(id: string, revisions: readonly Revision[]): Notes & { isKept: boolean } {
  const key = `aweek-notes-${id}`;
  const stored = useSyncExternalStore(subscribe, () => readStored(key));
  const [unstored, setUnstored] = useState<Note[]>();
  const wasSent = (note: Note): boolean =>
    note.text.trim() !== '' && revisions.slice(note.round).some(({ text }) => text.includes(describeNote(note)));
  const all = (unstored ?? parseNotes(stored)).filter((note) => !wasSent(note));
  const byLine = new Map(all.map(({ line, text }) => [keyOfLine(line), text]));
  const others = (line?: Line): Note[] => all.filter((note) => note.text && keyOfLine(note.line) !== keyOfLine(line));

  function save(notes: Note[]): void {
    try {
      if (notes.length > 0) localStorage.setItem(key, JSON.stringify(notes));
      else localStorage.removeItem(key);
      setUnstored(undefined);
    } catch {
      setUnstored(notes);
    }
    for (const listener of listeners) listener();
  }

  return {
    all,
    isKept: unstored === undefined,
    textAt: (line) => byLine.get(keyOfLine(line)),
    write: (line, text) => save([...others(line), { line, text, round: revisions.length }]),
    remove: (line) => save(others(line)),
  };
}
