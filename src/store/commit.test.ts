import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Type } from '@sinclair/typebox';
import { expect, onTestFinished, test } from 'vitest';
import { MEBIBYTE } from '../files/text-file.ts';
import type { Files } from './files.ts';
import { Project } from './project.ts';

function scratchProject(files: Record<string, string> = {}): Project {
  const root = mkdtempSync(join(tmpdir(), 'aweek-commit-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const dir = join(root, 'project');
  mkdirSync(join(dir, '.aweek'), { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, '.aweek', path)), { recursive: true });
    writeFileSync(join(dir, '.aweek', path), text);
  }
  return new Project(dir);
}

test.each(['dir', 'dataDir'] as const)('a commit does not bring back a %s that was moved away under it', (moved) => {
  const project = scratchProject();
  const write = () =>
    project.transact((tx) => {
      renameSync(project[moved], `${project[moved]}-moved`);
      tx.writeText('agents/writer/plan.md', 'Write.');
    });
  expect(write).toThrow();
  expect(existsSync(project[moved])).toBe(false);
});

test.each([
  ['agents/writer/plan.md', 1],
  ['channels/slack/config.json', 1],
  ['agents/writer/memory/journal/2027-01-04.md', 16],
  ['reviews/2027-W01.md', 16],
])('%s can be read at %i MiB, and a byte more is not written', (path, mebibytes) => {
  const project = scratchProject();
  const full = 'é'.repeat((mebibytes * MEBIBYTE) / 2);
  project.transact((tx) => tx.writeText(path, full));
  expect(() => project.transact((tx) => tx.writeText(path, `${full}.`))).toThrow(`limit of ${mebibytes} MiB`);
  expect(project.readText(path) === full).toBe(true);
});

test('a JSON file that would be too large to read is refused, with the rest of its transaction', () => {
  const project = scratchProject();
  const write = () =>
    project.transact((tx) => {
      tx.writeText('small.md', 'Small.');
      tx.write('large.json', Type.Array(Type.String()), Array(700).fill('x'.repeat(99_000)));
    });
  expect(write).toThrow(expect.objectContaining({ code: 'EFILE_FULL', file: project.path('large.json') }));
  expect([project.list('.', '.md'), project.list('.', '.json')]).toEqual([[], []]);
});

test('a folder where a file belongs refuses the commit whole, and the project goes on', () => {
  const project = scratchProject({ 'b.md/kept': 'Kept.' });
  const write = (paths: string[]) => project.transact((tx) => paths.map((path) => tx.writeText(path, 'New.')));
  expect(() => write(['a.md', 'b.md'])).toThrow('b.md: is a folder');
  write(['c.md']);
  expect(['a.md', 'b.md/kept', 'c.md'].map((path) => project.readText(path))).toEqual([undefined, 'Kept.', 'New.']);
});

test.each([
  ['its folder is gone', { 'gone/a.md': '.staging/1' }, {}],
  ['a folder has taken its place', { 'gone/a.md': '.staging/1' }, { 'gone/a.md/other': '' }],
  ['it had begun to fill a folder that it removed', { gone: null, 'gone/a.md': '.staging/0' }, { 'gone/a.md': 'New.' }],
])('a commit is replayed though %s', (_, commitLog, files) => {
  const project = scratchProject({
    '.staging/journal.json': JSON.stringify(commitLog),
    '.staging/1': 'New.',
    ...files,
  });
  project.transact(() => {});
  expect([project.readText('gone/a.md'), readdirSync(project.path('.staging'))]).toEqual(['New.', []]);
});

test.each(['{"a.md":', '{"a.md":5}', ''])('a damaged commit log (%s) is named, and can be moved away', (text) => {
  const project = scratchProject({ '.staging/journal.json': text, '.staging/1': 'New.', 'a.md': 'Old.' });
  expect(() => project.readText('a.md')).toThrow('journal.json: is damaged');
  expect(() => project.transact(() => {})).toThrow('journal.json: is damaged');
  expect(readdirSync(project.path('.staging'))).toEqual(['1', 'journal.json']);
  renameSync(project.path('.staging/journal.json'), join(project.dir, 'journal.json'));
  expect(project.readText('a.md')).toBe('Old.');
});

const Counter = Type.Object({ count: Type.Number() });
const doubled = (files: Files) => files.derive('doubled', (from) => 2 * (from.read('n.json', Counter)?.count ?? 0));

test('what a transaction derives follows its own writes and removals', () => {
  const seen = scratchProject({ 'n.json': '{"count":1}' }).transact((tx) => [
    doubled(tx),
    tx.write('n.json', Counter, { count: 2 }) ?? doubled(tx),
    tx.remove('n.json') ?? doubled(tx),
  ]);
  expect(seen).toEqual([2, 4, 0]);
});

test("reading once misses another writer's change only while it lasts, and never its own commit", () => {
  const project = scratchProject({ 'n.json': '{"count":1}' });
  const set = (writer: Project, count: number) => writer.transact((tx) => tx.write('n.json', Counter, { count }));
  const other = new Project(project.dir);
  const seen = project.readingOnce(() => [
    doubled(project),
    set(other, 2) ?? doubled(project),
    set(project, 3) ?? doubled(project),
  ]);
  set(other, 4);
  expect([...seen, doubled(project)]).toEqual([2, 2, 6, 8]);
});
