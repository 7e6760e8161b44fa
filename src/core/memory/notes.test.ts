import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Run } from '../outcome/run.ts';
import { oneLine } from '../text/text.ts';
import { journalEntries, journalEntry } from './journal.ts';
import { appendNotes, parseNotes, rewriteNotes } from './notes.ts';

const options = { seed: 7, numRuns: 300 };
const PIECES = [
  '~~',
  '\\',
  '\n',
  '\r',
  ' ',
  '- ',
  '# ',
  '## ',
  '> ',
  '<!--',
  '-->',
  '(2027-01-01, x)',
  ')',
  '---',
  'é',
  '語',
];
const markdown = fc.string({ unit: fc.oneof(fc.constantFrom(...PIECES), fc.string({ maxLength: 3 })) });
const text = markdown.filter((each) => each.trim() !== '');

test('a note reads back as it was written, whatever it holds and whatever is above it', () => {
  fc.assert(
    fc.property(markdown, fc.array(fc.tuple(text, fc.boolean()), { minLength: 1 }), (above, given) => {
      const notes = given.map(([each, superseded]) => ({
        text: oneLine(each),
        date: '2027-03-01',
        source: 'run-1',
        superseded,
      }));
      expect(parseNotes(appendNotes(above, notes)).slice(-notes.length)).toMatchObject(notes);
    }),
    options,
  );
});

test('striking notes through keeps every one of them', () => {
  fc.assert(
    fc.property(markdown, (file) => {
      const notes = parseNotes(file);
      const struck = parseNotes(rewriteNotes(file, notes, (note) => ({ ...note, superseded: true })));
      expect(struck.map((note) => [note.text, note.superseded])).toEqual(notes.map((note) => [note.text, true]));
    }),
    options,
  );
});

test('a run makes exactly one entry in a journal, whatever it says', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(text, markdown, markdown)), (said) => {
      const entries = said.map(([title, summary, file]) =>
        journalEntry({ id: 'run-1', startedAt: '2027-03-01T09:00:00Z', title, summary, files: [file] } as Run, 'UTC'),
      );
      expect(journalEntries(['# 2027-03-01', ...entries].join('\n\n'))).toEqual(entries);
    }),
    { ...options, numRuns: 100 },
  );
});
