// A snapshot in the making, as input for `git fast-import`. It goes to a file first, so that adding to it under the
// write lock never waits for git.
import { createHash } from 'node:crypto';
import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toIso } from '../core/time/instant.ts';
import { ID_LENGTH, type Repository } from './repository.ts';
import type { Snapshot, Stored } from './state.ts';

/** The content's git blob id. */
export function hashOf(bytes: Buffer): string {
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

const quoted = (path: string): string => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

export class Draft {
  private readonly repository: Repository;
  private readonly file: string;
  private readonly changes = new Map<string, Stored | undefined>();
  private fd: number | undefined;

  constructor(repository: Repository) {
    this.repository = repository;
    this.file = join(repository.folder, 'draft');
  }

  get isEmpty(): boolean {
    return this.changes.size === 0;
  }

  put(path: string, bytes: Buffer, executable?: boolean, hash = hashOf(bytes)): void {
    this.append(`blob\ndata ${bytes.length}\n`);
    this.append(bytes);
    this.changes.set(path, { hash, size: bytes.length, executable });
  }

  remove(path: string): void {
    this.changes.set(path, undefined);
  }

  /** Stores the tree `base` with the changes. It is on the disk, whole, when this returns. */
  commit({ kind, agents }: Pick<Snapshot, 'kind' | 'agents'>, base?: string): Snapshot {
    const facts = { at: toIso(Date.now()), kind, agents };
    const number = Number.parseInt(this.repository.branches().at(-1) ?? '0', 10) + 1;
    // The git of a killed process may still be storing the same number.
    const branch = `${String(number).padStart(9, '0')}-${process.pid}`;
    const message = JSON.stringify(facts);
    const changes = [...this.changes];
    const lines = [
      `commit refs/heads/${branch}`,
      'mark :1',
      `committer aweek <> ${Math.max(0, Math.floor(Date.now() / 1000))} +0000`,
      `data ${Buffer.byteLength(message)}\n${message}`,
      ...(base ? [`M 040000 ${base} ""`] : []),
      // Removals come first, since a file may have become a folder.
      ...changes.flatMap(([path, file]) => (file ? [] : `D ${quoted(path)}`)),
      ...changes.flatMap(([path, file]) =>
        file ? `M ${file.executable ? 755 : 644} ${file.hash} ${quoted(path)}` : [],
      ),
      'ls ""\n\nget-mark :1\ndone\n',
    ];
    this.append(lines.join('\n'));
    const input = openSync(this.file, 'r');
    try {
      const output = this.repository.git(['fast-import', '--quiet', '--done'], { stdio: [input, 'pipe', 'pipe'] });
      const [tree = '', hash = ''] = String(output).match(/[0-9a-f]{40}/g) ?? [];
      return { ...facts, id: hash.slice(0, ID_LENGTH), branch, tree };
    } finally {
      closeSync(input);
    }
  }

  discard(): void {
    if (this.fd === undefined) return;
    closeSync(this.fd);
    this.fd = undefined;
    rmSync(this.file, { force: true });
  }

  private append(data: string | Buffer): void {
    if (this.fd === undefined) {
      this.repository.create();
      rmSync(this.file, { force: true });
      this.fd = openSync(this.file, 'wx', 0o600);
    }
    writeFileSync(this.fd, data);
  }
}

export function withDraft<Result>(repository: Repository, work: (draft: Draft) => Result): Result {
  const draft = new Draft(repository);
  try {
    return work(draft);
  } finally {
    draft.discard();
  }
}
