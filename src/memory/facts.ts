// Facts and feedback. Where the slug is optional, none means the memory that the team shares.
import { AweekError } from '../core/errors.ts';
import { appendNotes, liveNotes, type Note, noteKey, parseNotes, rewriteNotes } from '../core/memory/notes.ts';
import type { Feedback } from '../core/review/review.ts';
import type { Task } from '../core/task/task.ts';
import { clip, oneLine } from '../core/text/text.ts';
import { digest } from '../files/ids.ts';
import { MEBIBYTE } from '../files/text-file.ts';
import type { Files, Transaction } from '../store/files.ts';
import { agentFolder } from '../store/records/agents.ts';

export const MAX_MEMORY_FILE = 16 * MEBIBYTE;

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
  const text = files.readText(`${memoryFolder(slug)}/${list}.md`, MAX_MEMORY_FILE);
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

/** Strikes facts through. Their lines stay. */
export function supersedeFacts(tx: Transaction, slug: string | undefined, ids: readonly string[]): Fact[] {
  if (ids.length === 0) return [];
  const text = readList(tx, slug, 'facts');
  const named = parseNotes(text).filter((note) => ids.includes(factId(note.text)));
  const unknown = ids.find((id) => !named.some((note) => factId(note.text) === id));
  if (unknown)
    throw new AweekError(
      'EUNKNOWN_FACT',
      `The memory of ${slug ?? 'the team'} has no fact "${unknown}".`,
      `Its facts and their ids come from recall, or from \`aweek memory${slug ? ` ${slug}` : ''}\`. Nothing was changed.`,
    );
  const strike = (note: Note): Note => ({ ...note, superseded: true });
  writeList(tx, slug, 'facts', rewriteNotes(text, liveNotes(named), strike));
  return named.map(strike).map(toFact);
}

/** A fact that is known already is not written twice. */
export function addFact(
  tx: Transaction,
  slug: string | undefined,
  given: { fact: string; replaces?: readonly string[] },
  origin: { date: string; source: string },
): { fact: Fact; superseded: Fact[] } {
  const added = toFact({ text: oneLine(given.fact), ...origin, superseded: false });
  const superseded = supersedeFacts(tx, slug, given.replaces?.filter((id) => id !== added.id) ?? []);
  const text = readList(tx, slug, 'facts');
  const known = liveNotes(parseNotes(text)).find((note) => noteKey(note.text) === noteKey(added.text));
  if (!known) writeList(tx, slug, 'facts', appendNotes(text, [added]));
  return { fact: known ? toFact(known) : added, superseded };
}

/** Moves superseded facts to a file of their own. `tidied` replaces facts.md, and must hold every live fact. */
export function compactFacts(tx: Transaction, slug?: string, tidied?: string): { kept: number; archived: number } {
  const stored = readList(tx, slug, 'facts');
  const [before, after] = [parseNotes(stored), parseNotes(tidied ?? stored)];
  const kept = new Set(liveNotes(after).map(({ text }) => noteKey(text)));
  const dropped = liveNotes(before).filter(({ text }) => !kept.has(noteKey(text)));
  if (dropped.length > 0) {
    const named = dropped.slice(0, 3).map(({ text }) => `"${clip(text, 80)}" (${factId(text)})`);
    throw new AweekError(
      'ELIVE_FACT',
      `This would drop ${dropped.length === 1 ? 'a live fact' : `${dropped.length} live facts`}: ${named.join(', ')}.`,
      'Keep each, or first supersede or forget it. Nothing was changed.',
    );
  }
  const struck = new Map([...after, ...before].flatMap((note) => (note.superseded ? [[note.text, note]] : [])));
  if (struck.size > 0)
    writeList(tx, slug, 'superseded', appendNotes(readList(tx, slug, 'superseded'), [...struck.values()]));

  // A fact that was handed back without its date and source gets them again.
  const known = new Map(liveNotes(before).map((note) => [noteKey(note.text), note]));
  const changing = after.filter((note) => note.superseded || (!note.date && known.get(noteKey(note.text))?.date));
  const text = rewriteNotes(tidied ?? stored, changing, (note) =>
    note.superseded ? undefined : known.get(noteKey(note.text)),
  );
  writeList(tx, slug, 'facts', `${text.trimEnd()}\n`);
  return { kept: kept.size, archived: struck.size };
}

/** Oldest first. */
export function readFeedback(files: Files, slug: string): Feedback[] {
  return liveNotes(parseNotes(readList(files, slug, 'feedback'))).map(({ text, date, source = '' }) => {
    const [, taskId, title] = /^([\w-]+), (.*)$/.exec(source) ?? [];
    return { text, date, taskId, title };
  });
}

export function addFeedback(tx: Transaction, task: Task, text: string, date: string): void {
  const note = { text, date, source: `${task.id}, ${task.title}`, superseded: false };
  writeList(tx, task.agent, 'feedback', appendNotes(readList(tx, task.agent, 'feedback'), [note]));
}
