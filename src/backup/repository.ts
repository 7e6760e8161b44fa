// A bare git repository of snapshots, each a commit with no parent on a branch of its own. Only plumbing is used, with
// no work tree and none of the owner's configuration, so no hook, filter or ignore rule has a say.
import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AweekError, codeOf } from '../core/errors.ts';
import { SECOND } from '../core/time/instant.ts';
import type { Environment } from '../files/environment.ts';
import { exists, MEBIBYTE } from '../files/text-file.ts';
import { statsOf } from '../files/walk.ts';
import type { Snapshot, Stored, Vault } from './state.ts';

const DEADLINE_MS = 120 * SECOND;
const MAX_OUTPUT = 128 * MEBIBYTE;
const READ_AT_ONCE = 16 * MEBIBYTE;
export const ID_LENGTH = 12;

const SETTINGS = [
  'core.fsync=committed,pack-metadata,reference',
  // Nothing is ever checked out by git, so any name may be stored.
  'core.protectHFS=false',
  'core.protectNTFS=false',
  'core.ignoreCase=false',
  // Each snapshot is then one new pack, where loose objects would each cost a sync.
  'fastimport.unpackLimit=0',
  'pack.compression=1',
  'pack.threads=1',
  'pack.windowMemory=64m',
  'repack.writeBitmaps=false',
].flatMap((setting) => ['-c', setting]);

/** A file in a snapshot. */
export interface Blob extends Stored {
  path: string;
}

export class Repository {
  readonly folder: string;
  private readonly env: Environment;
  private readonly deadlineMs: number;

  constructor(folder: string, { PATH }: Environment, deadlineMs = DEADLINE_MS) {
    this.folder = folder;
    this.env = { PATH, GIT_DIR: folder, GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: '/dev/null', LC_ALL: 'C' };
    this.deadlineMs = deadlineMs;
  }

  static of(vault: Vault, env: Environment): Repository {
    return new Repository(vault.path('snapshots.git'), env);
  }

  get exists(): boolean {
    return exists(join(this.folder, 'HEAD'));
  }

  /** These are all that git needs, and `git init` would take its formats from the version of the day. */
  create(): void {
    if (this.exists) return;
    for (const name of ['objects/pack', 'refs/heads'])
      mkdirSync(join(this.folder, name), { recursive: true, mode: 0o700 });
    // Without it git would keep reflogs, and through them every snapshot that was dropped.
    writeFileSync(join(this.folder, 'config'), '[core]\n\trepositoryformatversion = 0\n\tbare = true\n', {
      flush: true,
    });
    writeFileSync(join(this.folder, 'HEAD.new'), 'ref: refs/heads/main\n', { flush: true });
    renameSync(join(this.folder, 'HEAD.new'), join(this.folder, 'HEAD'));
  }

  /** Not the shared `git`, which gives only text and costs a second process after every run. */
  git(args: string[], stdin: Pick<SpawnSyncOptions, 'input' | 'stdio'> = {}): Buffer {
    const { error, status, stdout, stderr } = spawnSync('git', [...SETTINGS, ...args], {
      ...stdin,
      cwd: this.folder,
      env: this.env,
      timeout: this.deadlineMs,
      killSignal: 'SIGKILL',
      maxBuffer: MAX_OUTPUT,
    });
    if (status === 0 && !error) return stdout;
    if (codeOf(error) === 'ENOENT')
      throw new AweekError('ENO_GIT', 'Backups need git, which is not on PATH.', 'Install git.');
    const command = `\`git ${args[0]}\` in ${this.folder}`;
    if (codeOf(error) === 'ETIMEDOUT')
      throw new AweekError('EGIT_HUNG', `${command} did not end in time.`, 'Check the disk that holds that folder.');
    const cause = String(stderr ?? '').split('\n', 1)[0] || error?.message || 'it was killed';
    throw new AweekError(
      'EGIT',
      `${command} failed: ${cause}`,
      'Check that the disk has room, then run `aweek doctor`.',
    );
  }

  branches(): string[] {
    const names = this.exists ? readdirSync(join(this.folder, 'refs/heads')) : [];
    return names.filter((name) => /^\d+-\d+$/.test(name)).sort();
  }

  /** Newest first. */
  snapshots(): Snapshot[] {
    if (this.branches().length === 0) return [];
    const format = '--format=%(objectname) %(refname:lstrip=2) %(tree) %(subject)';
    const listing = String(this.git(['for-each-ref', '--sort=-refname', format]));
    return [...listing.matchAll(/^(\w+) (\d+-\d+) (\w+) (\{.*)$/gm)].map(([, hash = '', branch, tree, facts = '']) => ({
      ...JSON.parse(facts),
      id: hash.slice(0, ID_LENGTH),
      branch,
      tree,
    }));
  }

  /** A link or a submodule, which only a forged archive could hold, is passed over. */
  files(tree: string): Blob[] {
    const listing = String(this.git(['ls-tree', '-r', '-z', '--long', tree]));
    return listing.split('\0').flatMap((line) => {
      const [, mode, hash = '', size, path = ''] = /^100(\d+) blob (\w+) +(\d+)\t(.+)$/s.exec(line) ?? [];
      return path ? { path, hash, size: Number(size), executable: mode === '755' || undefined } : [];
    });
  }

  /** A batch at a time, so that a large snapshot is never in memory whole. */
  *read(blobs: readonly Blob[]): Generator<[Blob, Buffer]> {
    for (let start = 0, end = 0; start < blobs.length; start = end) {
      for (let bytes = 0; end < blobs.length && bytes < READ_AT_ONCE; end++) bytes += (blobs[end]?.size ?? 0) + 64;
      const batch = blobs.slice(start, end);
      const output = this.git(['cat-file', '--batch'], { input: batch.map(({ hash }) => `${hash}\n`).join('') });
      let at = 0;
      for (const blob of batch) {
        const header = `${blob.hash} blob ${blob.size}\n`;
        if (output.toString('latin1', at, at + header.length) !== header)
          throw new AweekError('EGIT', `${blob.path} is missing from ${this.folder}.`, 'Try an earlier snapshot.');
        at += header.length + blob.size + 1;
        yield [blob, output.subarray(at - blob.size - 1, at - 1)];
      }
    }
  }

  /** The space comes back at the next `pack`. */
  drop({ branch }: Snapshot): void {
    rmSync(join(this.folder, 'refs/heads', branch), { force: true });
  }

  usage(): { packs: number; bytes: number } {
    const packs = this.packFiles().filter((file) => file.endsWith('.pack'));
    return { packs: packs.length, bytes: packs.reduce((sum, file) => sum + (statsOf(file)?.size ?? 0), 0) };
  }

  /** Leaves one pack, with only what the snapshots hold. */
  pack(): void {
    for (const file of this.packFiles()) if (/\.keep$|\/\.?tmp[^/]*$/.test(file)) rmSync(file, { force: true });
    this.git(['repack', '-a', '-d', '-n', '-q']);
  }

  private packFiles(): string[] {
    const folder = join(this.folder, 'objects/pack');
    return this.exists ? readdirSync(folder).map((name) => join(folder, name)) : [];
  }
}
