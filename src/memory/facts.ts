// Facts and feedback. Where the slug is optional, none means the memory that the team shares.

import { AweekError } from '../core/errors.ts';
import { compaction, withFact, withStruck } from '../core/memory/facts.ts';
import { appendNotes, liveNotes, type Note, noteKey, parseNotes } from '../core/memory/notes.ts';
import type { Feedback } from '../core/review/review.ts';
import type { Task } from '../core/task/task.ts';
import { clip, oneLine } from '../core/text/text.ts';
import { digest } from '../files/ids.ts';
import { MEBIBYTE } from '../files/text-file.ts';
import type { Files, Transaction } from '../store/files.ts';
import { sizeLimitOf } from '../store/limits.ts';
import { agentFolder } from '../store/records/agents.ts';

export const MAX_MEMORY_FILE = sizeLimitOf('memory/facts.md');

export type Fact = Note & { id: string };

const HEADINGS = {
  facts: '# Facts\n\n> One fact a line. Edit freely; strike one through (~~like this~~) when it no longer holds.',
  superseded: '# Superseded facts',
  feedback: '# Feedback from the owner',
};
type List = keyof typeof HEADINGS;
export const NOTE_LISTS = Object.keys(HEADINGS) as List[];

export const memoryFolder = (slug?: string): string => (slug ? `${agentFolder(slug)}/memory` : 'memory');

function readList(files: Files, slug: string | undefined, list: List): string {
  const text = files.readText(`${memoryFolder(slug)}/${list}.md`);
  return text?.trim() ? text : HEADINGS[list];
}

function writeList(tx: Transaction, slug: string | undefined, list: List, text: string): void {
  const path = `${memoryFolder(slug)}/${list}.md`;
  if (Buffer.byteLength(text) > MAX_MEMORY_FILE)
    throw new AweekError(
      'EMEMORY_FULL',
      `${tx.path(path)} would pass its limit of ${MAX_MEMORY_FILE / MEBIBYTE} MiB.`,
      'Move some of it out of that file.',
    );
  tx.writeText(path, text);
}

/** A fact is named after its text, so a line that the owner typed needs no id. */
export const factId = (text: string): string => `fact-${digest(noteKey(text)).slice(0, 8)}`;

const toFact = ({ text, date, source, superseded }: Note): Fact => ({
  id: factId(text),
  text,
  date,
  source,
  superseded,
});

/** Oldest first, the superseded among them. */
export function readFacts(files: Files, slug?: string): Fact[] {
  return parseNotes(readList(files, slug, 'facts')).map(toFact);
}

/** The superseded facts that compaction has moved out of facts.md, oldest first. */
export function readArchivedFacts(files: Files, slug?: string): Fact[] {
  return parseNotes(readList(files, slug, 'superseded')).map(toFact);
}

export function supersedeFacts(tx: Transaction, slug: string | undefined, ids: readonly string[]): Fact[] {
  if (ids.length === 0) return [];
  const { list, struck } = withStruck(readList(tx, slug, 'facts'), ({ text }) => ids.includes(factId(text)));
  const unknown = ids.find((id) => !struck.some((note) => factId(note.text) === id));
  if (unknown)
    throw new AweekError(
      'EUNKNOWN_FACT',
      `The memory of ${slug ?? 'the team'} has no fact "${unknown}".`,
      `Its facts and their ids come from recall, or from \`aweek memory${slug ? ` ${slug}` : ''}\`. Nothing was changed.`,
    );
  writeList(tx, slug, 'facts', list);
  return struck.map(toFact);
}

export function addFact(
  tx: Transaction,
  slug: string | undefined,
  given: { fact: string; replaces?: readonly string[] },
  origin: { date: string; source: string },
): { fact: Fact; superseded: Fact[] } {
  const added = toFact({ text: oneLine(given.fact), ...origin, superseded: false });
  const superseded = supersedeFacts(tx, slug, given.replaces?.filter((id) => id !== added.id) ?? []);
  const { list, known } = withFact(readList(tx, slug, 'facts'), added);
  if (!known) writeList(tx, slug, 'facts', list);
  return { fact: known ? toFact(known) : added, superseded };
}

/** Moves superseded facts to a file of their own. `tidied` replaces facts.md, and must hold every live fact. */
export function compactFacts(tx: Transaction, slug?: string, tidied?: string): { kept: number; archived: number } {
  const { list, kept, archived, dropped } = compaction(readList(tx, slug, 'facts'), tidied);
  if (dropped.length > 0) {
    const named = dropped.slice(0, 3).map(({ text }) => `"${clip(text, 80)}" (${factId(text)})`);
    throw new AweekError(
      'ELIVE_FACT',
      `This would drop ${dropped.length === 1 ? 'a live fact' : `${dropped.length} live facts`}: ${named.join(', ')}.`,
      'Keep each, or first supersede or forget it. Nothing was changed.',
    );
  }
  if (archived.length > 0) writeList(tx, slug, 'superseded', appendNotes(readList(tx, slug, 'superseded'), archived));
  writeList(tx, slug, 'facts', list);
  return { kept, archived: archived.length };
}

/** Oldest first. What the owner has struck through is left out unless `all` is set. */
export function readFeedback(files: Files, slug: string, { all = false } = {}): (Feedback & { superseded?: true })[] {
  const notes = parseNotes(readList(files, slug, 'feedback'));
  return (all ? notes : liveNotes(notes)).map(({ text, date, source = '', superseded }) => {
    const [, taskId, title] = /^([\w-]+), (.*)$/.exec(source) ?? [];
    return { text, date, taskId, title, ...(superseded && { superseded }) };
  });
}

export function addFeedback(tx: Transaction, task: Task, text: string, date: string): void {
  const note = { text, date, source: `${task.id}, ${task.title}`, superseded: false };
  writeList(tx, task.agent, 'feedback', appendNotes(readList(tx, task.agent, 'feedback'), [note]));
}
