import { existsSync, rmSync, statSync, truncateSync, utimesSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskOf } from '../../src/core/secrets/mask.ts';
import { searchMemory } from '../../src/memory/search.ts';
import { refreshSearchIndex } from '../../src/memory/search-index.ts';
import { history } from './history.ts';

const FOLDER = '.aweek/agents/writer/artifacts/task-1';
const INDEX = '.aweek/agents/writer/cache/search.index';

const word = fc.constantFrom('heron', 'herons', 'he', 'café', 'CAFE', '天気', '天', '17', '"', '["heron', '\\', '\n');
const text = fc.array(word, { minLength: 1, maxLength: 5 }).map((words) => words.join(' '));
/** The marks in these names also divide a passage's id. */
const name = fc.constantFrom('a.md', '1-2.md', '3+4.md', '天 "気".md');
const changes = fc.array(fc.tuple(name, fc.option(text)), { maxLength: 4 });

test('a search finds and scores the same with an index, however stale or cut short, as with none', async () => {
  const box = await history();
  // Enough bytes to be worth an index, with no word to find.
  box.write(`${FOLDER}/bulk.bin`, '\0'.repeat(200_000));
  let changedAt = 1;
  const apply = (edits: [string, string | null][]) => {
    for (const [file, content] of edits) {
      if (content === null) rmSync(box.path(`${FOLDER}/${file}`), { force: true });
      else {
        box.write(`${FOLDER}/${file}`, content);
        utimesSync(box.path(`${FOLDER}/${file}`), changedAt, changedAt++);
      }
    }
  };
  const search = (query: string) =>
    searchMemory(box.project, ['writer'], query, 10, maskOf({ forms: [] }))
      .matches.map(({ path, excerpt, score }) => `${path}: ${excerpt} (${score})`)
      .sort();

  let matches = 0;
  const holds = fc.property(changes, changes, text, fc.option(fc.nat(), { freq: 2 }), (before, after, query, cut) => {
    apply(before);
    refreshSearchIndex(box.project, 'writer');
    expect(existsSync(box.path(INDEX))).toBe(true);
    apply(after);
    if (cut !== null) truncateSync(box.path(INDEX), cut % statSync(box.path(INDEX)).size);
    const indexed = search(query);
    rmSync(box.path(INDEX));
    expect(indexed).toEqual(search(query));
    matches += indexed.length;
  });
  fc.assert(holds, { seed: 1 });
  expect(matches).toBeGreaterThan(50);
});

test('an index in the layout of aweek 1.0 is ignored, and then replaced', async () => {
  const box = await history();
  box.write(`${FOLDER}/bulk.bin`, '\0'.repeat(200_000));
  box.write(`${FOLDER}/a.md`, 'A heron.');
  const body = '\n["egret",{"0":1}]\n';
  const documentIds = { 0: '0+agents/writer/artifacts/task-1/a.md' };
  box.write(
    INDEX,
    JSON.stringify({ documentCount: 1, documentIds, version: 1, bytes: body.length, stamps: {} }) + body,
  );
  const count = (query: string) =>
    searchMemory(box.project, ['writer'], query, 10, maskOf({ forms: [] })).matches.length;
  expect([count('heron'), count('egret')]).toEqual([1, 0]);
  refreshSearchIndex(box.project, 'writer');
  expect(box.read(INDEX)).toContain('heron');
  expect(box.read(INDEX)).not.toContain('egret');
});
