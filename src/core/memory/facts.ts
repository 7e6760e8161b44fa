// What may happen to a list of facts. A fact is never lost by accident: it is struck through, and later archived.
import { appendNotes, liveNotes, type Note, noteKey, parseNotes, rewriteNotes } from './notes.ts';

/** What the owner told the whole team is not one agent's to take back. A run's fact names the run as its source. */
export function isOwnersFact({ source = '' }: Note): boolean {
  return !source.includes('run-');
}

/** A fact that is known already is not written twice. */
export function withFact(list: string, fact: Note): { list: string; known?: Note } {
  const known = liveNotes(parseNotes(list)).find(({ text }) => noteKey(text) === noteKey(fact.text));
  return known ? { list, known } : { list: appendNotes(list, [fact]) };
}

/** Strikes the chosen facts through. Their lines stay. */
export function withStruck(list: string, isChosen: (fact: Note) => boolean): { list: string; struck: Note[] } {
  const chosen = parseNotes(list).filter(isChosen);
  const strike = (note: Note): Note => ({ ...note, superseded: true });
  return { list: rewriteNotes(list, liveNotes(chosen), strike), struck: chosen.map(strike) };
}

export interface Compaction {
  /** The tidied list without its superseded facts. */
  list: string;
  kept: number;
  archived: Note[];
  /** Live facts that the tidied list lacks. With any, it must not be stored. */
  dropped: Note[];
}

export function compaction(stored: string, tidied = stored): Compaction {
  const [before, after] = [parseNotes(stored), parseNotes(tidied)];
  const kept = new Set(liveNotes(after).map(({ text }) => noteKey(text)));
  const struck = new Map([...after, ...before].flatMap((note) => (note.superseded ? [[note.text, note]] : [])));

  // A fact that was handed back without its date and source gets them again.
  const known = new Map(liveNotes(before).map((note) => [noteKey(note.text), note]));
  const changing = after.filter((note) => note.superseded || (!note.date && known.get(noteKey(note.text))?.date));
  const list = rewriteNotes(tidied, changing, (note) => (note.superseded ? undefined : known.get(noteKey(note.text))));
  return {
    list: `${list.trimEnd()}\n`,
    kept: kept.size,
    archived: [...struck.values()],
    dropped: liveNotes(before).filter(({ text }) => !kept.has(noteKey(text))),
  };
}
