// Changes to files with awkward names and lines, as two commits in a real repository.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { onTestFinished } from 'vitest';
import type { Checkout } from '../../src/git/commits.ts';
import { textFrom } from './properties.ts';

export interface FileChange {
  path: string;
  status: 'added' | 'changed' | 'deleted';
  /** The lines that it loses and gains. No line is in two files, so git finds no rename. */
  before: string[];
  after: string[];
}

const paths = textFrom(...'a "\\\t\n\r\u2028é日', ' b/a').map((name) => `f${name}`);
const lines = fc.array(textFrom(...'+-> \\', '++ b/x', 'diff --git ', '@@ -1 +1 @@'), { minLength: 1, maxLength: 3 });
const statuses = fc.constantFrom('added', 'changed', 'deleted');

export const changes: fc.Arbitrary<FileChange[]> = fc
  .array(fc.tuple(paths, statuses, lines, lines), { minLength: 1, maxLength: 20, size: 'max' })
  .map((files) =>
    files.map(([path, status, before, after], at) => ({
      path: `${at}/${path}`,
      status,
      before: status === 'added' ? [] : before.map((line) => `${line}old ${at}`),
      after: status === 'deleted' ? [] : after.map((line) => `${line}new ${at}`),
    })),
  );

const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;

function commit(files: FileChange[], side: 'before' | 'after'): string {
  const entries = files
    .filter((file) => file[side].length > 0)
    .map((file) => `M 644 inline ${JSON.stringify(file.path)}\n${data(`${file[side].join('\n')}\n`)}`);
  const parent = side === 'after' ? 'from refs/heads/before\n' : '';
  return `commit refs/heads/${side}\ncommitter A <a@example.com> 1 +0000\n${data(side)}${parent}deleteall\n${entries.join('')}\n`;
}

/** `write` puts a change between the branches `before` and `after`, in place of the last one. */
export function scratchRepository(): { checkout: Checkout; write(files: FileChange[]): void } {
  const projectDir = mkdtempSync(join(tmpdir(), 'aweek-'));
  onTestFinished(() => rmSync(projectDir, { recursive: true }));
  const env = { PATH: process.env.PATH, HOME: projectDir };
  const git = (args: string[], input = '') => execFileSync('git', args, { cwd: projectDir, env, input, stdio: 'pipe' });
  git(['init', '-q']);
  return {
    checkout: { projectDir, env },
    write: (files) => git(['fast-import', '--quiet', '--force'], commit(files, 'before') + commit(files, 'after')),
  };
}
