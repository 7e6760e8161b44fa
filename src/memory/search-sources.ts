// The files that search covers, and the passages in each.
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { FileError } from '../core/errors.ts';
import { journalEntries } from '../core/memory/journal.ts';
import { parseNotes } from '../core/memory/notes.ts';
import { passagesOf } from '../core/memory/terms.ts';
import { walk } from '../files/walk.ts';
import type { Files } from '../store/files.ts';
import { agentFolder } from '../store/records/agents.ts';
import { memoryFolder, NOTE_LISTS } from './facts.ts';
import { journalDays, journalPath } from './journal.ts';

export interface Source {
  kind: 'fact' | 'feedback' | 'journal' | 'review' | 'deliverable';
  /** Under `.aweek/`. */
  path: string;
  /** Absent on what the team shares. */
  agent?: string;
  size: number;
  changedAt: number;
}

export interface Passage {
  text: string;
  date?: string;
  superseded?: boolean;
}

/** For all of an agent's history. */
const MAX_ENTRIES = 100_000;

const isNoise = (name: string): boolean => name.startsWith('.') || name === 'node_modules';

/** The team's facts, and all that is the agent's own. */
export function sourcesOf(files: Files, slug?: string): Source[] {
  const sources: Source[] = [];
  const add = (kind: Source['kind'], path: string, agent: string | undefined): void => {
    const stats = statSync(files.path(path), { throwIfNoEntry: false });
    if (stats) sources.push({ kind, path, agent, size: stats.size, changedAt: stats.mtimeMs });
  };
  for (const owner of new Set([undefined, slug]))
    for (const list of NOTE_LISTS) add(list === 'feedback' ? list : 'fact', `${memoryFolder(owner)}/${list}.md`, owner);
  if (!slug) return sources;
  for (const day of journalDays(files, slug)) add('journal', journalPath(slug, day), slug);
  for (const [kind, name] of [
    ['review', 'reviews'],
    ['deliverable', 'artifacts'],
  ] as const) {
    const { entries } = walk(files.dataDir, `${agentFolder(slug)}/${name}`, { skip: isNoise, maxEntries: MAX_ENTRIES });
    for (const { path, stats } of entries)
      if (stats.isFile()) sources.push({ kind, path, agent: slug, size: stats.size, changedAt: stats.mtimeMs });
  }
  return sources;
}

export function passagesIn(files: Files, { kind, path }: Source): Passage[] {
  if (kind === 'deliverable')
    return passagesOf(`${basename(path)}\n${textOfDeliverable(files, path)}`).map((text) => ({ text }));
  const markdown = files.readText(path) ?? '';
  if (kind === 'fact' || kind === 'feedback') return parseNotes(markdown);
  const date = basename(path, '.md');
  return (kind === 'journal' ? journalEntries(markdown) : passagesOf(markdown)).map((text) => ({ text, date }));
}

/** One that is large or not text is found by its name alone. */
function textOfDeliverable(files: Files, path: string): string {
  try {
    const text = files.readText(path) ?? '';
    return text.includes('\0') ? '' : text;
  } catch (error) {
    if (error instanceof FileError) return '';
    throw error;
  }
}
