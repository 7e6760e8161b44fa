import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { Files } from '../files.ts';
import { appendToTranscript, MAX_ENTRY_TEXT, readTranscript, removeTranscript, transcriptFile } from './transcripts.ts';

const files = new Files(mkdtempSync(join(tmpdir(), 'aweek-')));
mkdirSync(files.dataDir);
afterAll(() => rmSync(files.dir, { recursive: true }));

const run = { id: 'run-1', agent: 'ada' };
const text = fc
  .tuple(fc.constantFrom('a', '\n', '한', '\u0001'), fc.constantFrom(1, 9000, MAX_ENTRY_TEXT))
  .map(([character, length]) => character.repeat(length));

test('windows read in either direction hold every entry once, and no line that was cut short', () => {
  const property = fc.property(fc.array(text, { minLength: 1, maxLength: 12 }), (texts) => {
    removeTranscript(files, run);
    const written = texts.map((text, index) => ({ at: String(index), type: 'text' as const, text }));
    const size = written.reduce((sum, entry) => sum + appendToTranscript(files, run, entry), 0);
    appendFileSync(transcriptFile(files, run), '{"at":"cut');

    const [forwards, backwards] = [[], []];
    for (let from = 0; from < size; ) {
      const { entries, end } = readTranscript(files, run, { from });
      expect(end).toBeGreaterThan(from);
      forwards.push(...entries);
      from = end;
    }
    for (let before = Number.POSITIVE_INFINITY; before > 0; ) {
      const { entries, start } = readTranscript(files, run, { before });
      expect(start).toBeLessThan(before);
      backwards.unshift(...entries);
      before = start;
    }
    expect([forwards, backwards]).toEqual([written, written]);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});
