import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Static, TSchema } from '@sinclair/typebox';
import { codeOf, FileError, invalidInput, messageOf } from '../core/errors.ts';
import { validate } from '../core/validate.ts';
import { decodeText, MEBIBYTE, parseJson, readTextFile } from '../files/text-file.ts';
import type { CommitLog } from './commit.ts';
import { readRemembered } from './remembered.ts';

const MAX_DATA_FILE = 64 * MEBIBYTE;

/** Reads under `.aweek/`, by relative path with `/`. Reading changes nothing. Values are shared: never mutate one. */
export class Files {
  /** The project's folder. */
  readonly dir: string;
  readonly dataDir: string;
  protected unfinished: CommitLog | undefined;

  constructor(dir: string) {
    this.dir = dir;
    this.dataDir = join(dir, '.aweek');
  }

  path(path: string): string {
    return `${this.dataDir}/${path}`;
  }

  lockFile(name: string): string {
    return this.path(`.locks/${name}.lock`);
  }

  /** Undefined when there is no such file; a FileError when it is not what the schema says. */
  read<Schema extends TSchema>(path: string, schema: Schema): Static<Schema> | undefined {
    const file = this.path(path);
    const parse = (bytes: Buffer): Static<Schema> =>
      validate(schema, parseJson(decodeText(bytes, file), file), (flaw) => new FileError(file, flaw));
    return this.committed(path, (source) => readRemembered(source, MAX_DATA_FILE, schema, parse));
  }

  /** For what can be rebuilt: a damaged file counts as missing. */
  readCached<Schema extends TSchema>(path: string, schema: Schema): Static<Schema> | undefined {
    try {
      return this.read(path, schema);
    } catch (error) {
      if (error instanceof FileError) return undefined;
      throw error;
    }
  }

  readText(path: string, maxBytes = MEBIBYTE): string | undefined {
    return this.committed(path, (source) => readTextFile(source, maxBytes));
  }

  /** The sorted names of the folder's files that end in `suffix`, without it. */
  list(folder: string, suffix: string): string[] {
    const names = new Set<string>();
    try {
      for (const name of readdirSync(this.path(folder))) names.add(name);
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw new FileError(this.path(folder), `cannot be listed: ${messageOf(error)}.`);
    }
    for (const [path, content] of this.pendingChanges()) {
      if (dirname(path) !== folder) continue;
      if (content === null) names.delete(basename(path));
      else names.add(basename(path));
    }
    const matching = [...names].filter((name) => name.endsWith(suffix) && !name.startsWith('.'));
    return matching.map((name) => name.slice(0, name.length - suffix.length)).sort();
  }

  protected pendingChanges(): Iterable<[string, string | null]> {
    return Object.entries(this.unfinished ?? {});
  }

  /** Sees a commit that a crash left half applied as if it were whole. */
  private committed<Content>(path: string, read: (file: string) => Content | undefined): Content | undefined {
    const temporary = this.unfinished?.[path];
    if (temporary === null) return undefined;
    return (temporary === undefined ? undefined : read(this.path(temporary))) ?? read(this.path(path));
  }
}

/** Sees its own writes. Nothing reaches the disk until the work that it was given to returns. */
export class Transaction extends Files {
  private readonly staged = new Map<string, { text: string } | { value: unknown } | null>();

  override read<Schema extends TSchema>(path: string, schema: Schema): Static<Schema> | undefined {
    const staged = this.staged.get(path);
    if (staged === undefined) return super.read(path, schema);
    return staged === null ? undefined : 'value' in staged ? staged.value : JSON.parse(staged.text);
  }

  override readText(path: string, maxBytes?: number): string | undefined {
    const staged = this.staged.get(path);
    if (staged === undefined) return super.readText(path, maxBytes);
    return staged === null ? undefined : textOf(staged);
  }

  /** Read a file before you replace it: that is what keeps an unreadable one from being overwritten. */
  write<Schema extends TSchema>(path: string, schema: Schema, value: Static<Schema>): void {
    validate(schema, value, (flaw) => invalidInput(flaw, 'Correct that value. Nothing was written.'));
    this.staged.set(path, { value });
  }

  writeText(path: string, text: string): void {
    this.staged.set(path, { text });
  }

  /** Removes a file, or a folder with all that it holds. */
  remove(path: string): void {
    this.staged.set(path, null);
  }

  changes(): Map<string, string | null> {
    return new Map([...this.staged].map(([path, staged]) => [path, staged && textOf(staged)]));
  }

  protected override pendingChanges(): Iterable<[string, string | null]> {
    return [...this.staged].map(([path, staged]) => [path, staged && '']);
  }
}

function textOf(staged: { text: string } | { value: unknown }): string {
  return 'text' in staged ? staged.text : `${JSON.stringify(staged.value, null, 2)}\n`;
}
