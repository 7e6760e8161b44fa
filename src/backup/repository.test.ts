import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { withDraft } from './draft.ts';
import { Repository } from './repository.ts';

function scratch(): string {
  const folder = mkdtempSync(join(tmpdir(), 'aweek-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

const save = (repository: Repository, files: Record<string, string | null>, base?: string) =>
  withDraft(repository, (draft) => {
    for (const [path, text] of Object.entries(files))
      text === null ? draft.remove(path) : draft.put(path, Buffer.from(text));
    return draft.commit({ kind: 'snapshot', agents: {} }, base);
  });

test('a file can become a folder, and a folder a file', () => {
  const repository = new Repository(scratch(), { PATH: process.env.PATH });
  const first = save(repository, { a: '1', 'b/c': '2', same: '3' });
  const { tree } = save(repository, { 'a/x': '4', a: null, b: '', 'b/c': null }, first.tree);
  const read = [...repository.read(repository.files(tree))].map(([{ path }, bytes]) => `${path}=${bytes}`);
  expect(read).toEqual(['a/x=4', 'b=', 'same=3']);
});

test('a git that is missing is named, and one that hangs is ended', () => {
  const programs = scratch();
  const repository = new Repository(scratch(), { PATH: programs }, 200);
  expect(() => save(repository, { a: '' })).toThrow('Backups need git');
  writeFileSync(join(programs, 'git'), '#!/bin/sh\nexec /bin/sleep 600\n', { mode: 0o755 });
  expect(() => save(repository, { a: '' })).toThrow('did not end in time');
});
