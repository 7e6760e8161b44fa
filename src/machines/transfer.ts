// Files on their way between machines. A name that comes from the other side is never trusted as a path.

import {
  appendFileSync,
  chmodSync,
  closeSync,
  constants,
  fstatSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { AweekError } from '../core/errors.ts';
import { maskOf } from '../core/secrets/mask.ts';
import { formatSize } from '../core/size.ts';
import { inQuotes } from '../core/text/quote.ts';
import { makeFolderIn, removeTree } from '../files/folders.ts';
import { randomSuffix } from '../files/ids.ts';
import { decodeText } from '../files/text-file.ts';
import { isRealFolder, statsOf } from '../files/walk.ts';
import type { Piece } from './protocol.ts';

export interface Limit {
  bytes: number;
  files: number;
}

export const LIMITS = {
  code: { bytes: 1e9, files: 1 },
  change: { bytes: 128e6, files: 1 },
  deliverables: { bytes: 128e6, files: 2000 },
} satisfies Record<string, Limit>;

/** Small enough to cross a slow line well within a query's deadline. */
const PIECE_BYTES = 128 * 1024;
const MAX_DEPTH = 40;
const MAX_NAME_BYTES = 255;

const refusal = (flaw: string): AweekError => new AweekError('ETRANSFER', flaw, '');

/** Whether the name stays inside whatever folder it is joined to. */
export function isPlainName(name: string): boolean {
  const parts = name.split('/');
  const isPlain = (part: string): boolean => !/^\.{0,2}$|\0/.test(part) && Buffer.byteLength(part) <= MAX_NAME_BYTES;
  return parts.length <= MAX_DEPTH && parts.every(isPlain);
}

/** Makes `base/folder`, and removes any file or link that is in its way. */
export function makeRealFolder(base: string, folder: string): void {
  const parts = folder.split('/');
  for (const depth of parts.keys()) {
    const path = join(base, ...parts.slice(0, depth + 1));
    if (statsOf(path)?.isDirectory() === false) rmSync(path);
  }
  makeFolderIn(base, folder);
}

/** A file's bytes in parts. `listed` is how a walk saw it: anything that has since been put in its place is refused. */
export function* partsOf(path: string, listed: Stats): Generator<Buffer> {
  const fd = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const { ino, dev } = fstatSync(fd);
    if (ino !== listed.ino || dev !== listed.dev) throw refusal(`${path} was replaced while it was being sent.`);
    for (let left = listed.size; left > 0; left -= PIECE_BYTES) {
      const part = Buffer.alloc(Math.min(left, PIECE_BYTES));
      yield part.subarray(0, readSync(fd, part));
    }
  } finally {
    closeSync(fd);
  }
}

/** Undefined if the bytes hold a secret and are not text, since only text can be masked. */
export function withoutSecrets(bytes: Buffer, secrets: readonly string[]): Buffer | undefined {
  if (!secrets.some((secret) => bytes.includes(secret))) return bytes;
  try {
    return Buffer.from(maskOf({ forms: secrets })(decodeText(bytes, '')));
  } catch {
    return undefined;
  }
}

export async function sendFile(
  file: Pick<Piece, 'name' | 'isExecutable'>,
  parts: Iterable<Buffer>,
  send: (piece: Piece) => Promise<unknown>,
): Promise<void> {
  let [offset, held]: [number, Buffer | undefined] = [0, undefined];
  const flush = async (isLast: boolean): Promise<void> => {
    await send({ ...file, offset, data: held?.toString('base64') ?? '', isLast });
    offset += held?.length ?? 0;
  };
  for (const part of parts)
    for (let at = 0; at < part.length; at += PIECE_BYTES) {
      if (held) await flush(false);
      held = part.subarray(at, at + PIECE_BYTES);
    }
  await flush(true);
}

/** Puts the files that arrive into `base/folder`, each whole or not at all. `base` is trusted. */
export class Receiver {
  readonly #base: string;
  readonly #folder: string;
  readonly #limit: Limit;
  readonly #sizes = new Map<string, number>();
  readonly #draft: string;
  #current?: string;

  constructor(base: string, folder: string, limit: Limit) {
    this.#base = base;
    this.#folder = folder;
    this.#limit = limit;
    this.#draft = join(base, folder, `.incoming-${randomSuffix()}`);
  }

  accept({ name, offset, data, isLast, isExecutable }: Piece): void {
    const [path, bytes] = [this.#placeOf(name), Buffer.from(data, 'base64')];
    if (offset !== 0 && (name !== this.#current || offset !== this.#sizes.get(name)))
      throw refusal(`A part of ${inQuotes(name)} came out of order.`);
    this.#sizes.set(name, offset + bytes.length);
    const total = [...this.#sizes.values()].reduce((sum, size) => sum + size, 0);
    if (total > this.#limit.bytes || this.#sizes.size > this.#limit.files)
      throw refusal(`More was sent than the limit of ${describeLimit(this.#limit)}.`);
    if (offset === 0) {
      makeRealFolder(this.#base, this.#folder);
      this.close();
      writeFileSync(this.#draft, '', { flag: 'wx', mode: 0o600 });
      this.#current = name;
    }
    appendFileSync(this.#draft, bytes, { flush: isLast });
    if (!isLast) return;
    chmodSync(this.#draft, isExecutable ? 0o755 : 0o644);
    makeRealFolder(this.#base, dirname(path));
    if (statsOf(join(this.#base, path))?.isDirectory()) removeTree(join(this.#base, path));
    renameSync(this.#draft, join(this.#base, path));
    this.#current = undefined;
  }

  withdraw(name: string): void {
    const path = this.#placeOf(name);
    this.#sizes.delete(name);
    if (isRealFolder(this.#base, dirname(path)) && statsOf(join(this.#base, path))?.isFile())
      rmSync(join(this.#base, path));
  }

  /** Drops a file that has come only in part. */
  close(): void {
    if (this.#current !== undefined) rmSync(this.#draft, { force: true });
    this.#current = undefined;
  }

  #placeOf(name: string): string {
    if (!isPlainName(name)) throw refusal(`${inQuotes(name)} is not a name for a file that may be sent.`);
    return join(this.#folder, name);
  }
}

export const describeLimit = ({ bytes, files }: Limit): string =>
  files === 1 ? formatSize(bytes) : `${formatSize(bytes)} in ${files} files`;
