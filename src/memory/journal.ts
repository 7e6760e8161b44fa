// An agent's journals, and the bookmark that says how far they have been distilled into facts.

import { Type } from '@sinclair/typebox';
import { journalEntries, journalEntry } from '../core/memory/journal.ts';
import type { Run } from '../core/outcome/run.ts';
import { clip } from '../core/text/text.ts';
import { localDate } from '../core/time/time.ts';
import { digest } from '../files/ids.ts';
import { readConfig } from '../store/config.ts';
import type { Files, Transaction } from '../store/files.ts';
import { memoryFolder } from './facts.ts';

/** Every day before `day` has been read, and so have the entries in `read`. Their ids are digests, to survive edits. */
const Bookmark = Type.Object({ day: Type.String(), read: Type.Array(Type.String()) });

const PAGE_SIZE = 10_000;

export const journalPath = (slug: string, day: string): string => `${memoryFolder(slug)}/journal/${day}.md`;
const bookmarkPath = (slug: string): string => `${memoryFolder(slug)}/bookmark.json`;

/** Oldest first. */
export function journalDays(files: Files, slug: string): string[] {
  return files.list(`${memoryFolder(slug)}/journal`, '.md').filter((name) => /^\d{4}-\d\d-\d\d$/.test(name));
}

export function readJournalOf(files: Files, slug: string, day: string): string {
  return files.readText(journalPath(slug, day)) ?? '';
}

/** Called in the transaction that stores a run's outcome. */
export function rememberRun(tx: Transaction, run: Run, now: number): void {
  const { timeZone } = readConfig(tx);
  const today = localDate(now, timeZone);
  const bookmarked = tx.readUnlessDamaged(bookmarkPath(run.agent), Bookmark)?.day ?? today;
  // A clock or a zone that was set back must not put an entry behind the bookmark.
  const day = bookmarked.localeCompare(today) > 0 ? bookmarked : today;
  const earlier = readJournalOf(tx, run.agent, day).trimEnd() || `# ${day}`;
  tx.writeText(journalPath(run.agent, day), `${earlier}\n\n${journalEntry(run, timeZone)}\n`);
}

export interface JournalEntry {
  id: string;
  day: string;
  text: string;
}

/** The oldest entries that have not been distilled, as many as make a page. */
export function unreadPage(files: Files, slug: string): JournalEntry[] {
  const bookmark = files.read(bookmarkPath(slug), Bookmark) ?? { day: '', read: [] };
  const page: JournalEntry[] = [];
  let size = 0;
  for (const day of journalDays(files, slug).filter((each) => each >= bookmark.day)) {
    for (const text of journalEntries(readJournalOf(files, slug, day))) {
      const id = digest(`${day}\n${text}`);
      if (bookmark.read.includes(id)) continue;
      size += text.length;
      if (size > PAGE_SIZE && page.length > 0) return page;
      page.push({ id, day, text: clip(text, PAGE_SIZE) });
    }
  }
  return page;
}

/** Moves the bookmark past the unread entries up to `through`. False when that is not on the unread page. */
export function moveBookmark(tx: Transaction, slug: string, through: string): boolean {
  const stored = tx.read(bookmarkPath(slug), Bookmark);
  if (stored?.read.includes(through)) return true;
  const page = unreadPage(tx, slug);
  const passed = page.slice(0, page.findIndex(({ id }) => id === through) + 1);
  const day = passed.at(-1)?.day;
  if (!day) return false;
  const read = passed.filter((entry) => entry.day === day).map(({ id }) => id);
  tx.write(bookmarkPath(slug), Bookmark, { day, read: stored?.day === day ? [...stored.read, ...read] : read });
  return true;
}

/** Moves the journals of the days after `after`, which a wrong clock named, into today's. `rewrite` corrects their text. */
export function redateJournals(
  tx: Transaction,
  slug: string,
  after: string,
  today: string,
  rewrite: (text: string) => string,
): void {
  for (const day of journalDays(tx, slug).filter((each) => each > after)) {
    const earlier = readJournalOf(tx, slug, today).trimEnd() || `# ${today}`;
    const entries = journalEntries(readJournalOf(tx, slug, day)).map(rewrite);
    tx.writeText(journalPath(slug, today), `${[earlier, ...entries].join('\n\n')}\n`);
    tx.remove(journalPath(slug, day));
  }
  const bookmarked = tx.readUnlessDamaged(bookmarkPath(slug), Bookmark)?.day ?? today;
  if (bookmarked > after) tx.write(bookmarkPath(slug), Bookmark, { day: today, read: [] });
}
