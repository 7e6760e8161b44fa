import { basename, dirname } from 'node:path';
import type { Static, TSchema } from '@sinclair/typebox';
import { FileError, invalidInput, ReadError } from '../core/errors.ts';
import { validate } from '../core/validate.ts';
import { decodeText, listFolder, parseJson, readTextFile } from '../files/text-file.ts';
import { adviceOnDamage } from './advice.ts';
import { type CommitLog, readUnfinished } from './commit.ts';
import { FileFull, sizeLimitOf } from './limits.ts';
import { readRemembered } from './remembered.ts';

/** Reads under `.aweek/`, by relative path with `/`. Reading changes nothing. Values are shared: never mutate one. */
export class Files {
  readonly #dir: string;
  protected unfinished: CommitLog | FileError | undefined;
  /** Set only while `readingOnce` lasts: the files that were read, by path, and what was derived, by key. */
  protected seen:
    | { files: Map<string, { schema: TSchema; value: unknown }>; derived: Map<string, unknown> }
    | undefined;

  constructor(dir: string) {
    this.#dir = dir;
  }

  /** The project's folder. */
  get dir(): string {
    return this.#dir;
  }

  get dataDir(): string {
    return `${this.dir}/.aweek`;
  }

  path(path: string): string {
    return `${this.dataDir}/${path}`;
  }

  lockFile(name: string): string {
    return this.path(`.locks/${name}.lock`);
  }

  /** Until `work` returns or first awaits, a data file that has been read is not looked at again. */
  readingOnce<Result>(work: () => Result): Result {
    const outer = this.seen;
    this.seen ??= { files: new Map(), derived: new Map() };
    try {
      return work();
    } finally {
      this.seen = outer;
    }
  }

  /**
   * Works something out from JSON data files. It is kept under `key` while `readingOnce` lasts, and by a server until a file
   * that it read changes, for a minute at most. So `key` names every other input, the clock aside, and nobody mutates it.
   */
  derive<Value>(key: string, compute: (files: Files) => Value): Value {
    const derived = this.seen?.derived;
    if (derived?.has(key)) return derived.get(key) as Value;
    const value = compute(this);
    derived?.set(key, value);
    return value;
  }

  /** Undefined when there is no such file; a FileError when it is not what the schema says. */
  read<Schema extends TSchema>(path: string, schema: Schema): Static<Schema> | undefined {
    const seen = this.seen?.files.get(path);
    if (seen?.schema === schema) return seen.value;
    const file = this.path(path);
    const parse = (bytes: Buffer): Static<Schema> => {
      const hint = adviceOnDamage(path);
      return validate(
        schema,
        parseJson(decodeText(bytes, file, hint), file, hint),
        (flaw) => new FileError(file, flaw, hint),
      );
    };
    const value = this.committed(path, (source) => readRemembered(source, sizeLimitOf(path), schema, parse));
    this.seen?.files.set(path, { schema, value });
    return value;
  }

  /** For what can be rebuilt: a file that is damaged or cannot be read counts as missing. */
  readCached<Schema extends TSchema>(path: string, schema: Schema): Static<Schema> | undefined {
    try {
      return this.read(path, schema);
    } catch (error) {
      if (error instanceof FileError) return undefined;
      throw error;
    }
  }

  /** For what may start anew if it is damaged. A failure to read it is thrown, since the file may be sound. */
  readUnlessDamaged<Schema extends TSchema>(path: string, schema: Schema): Static<Schema> | undefined {
    try {
      return this.read(path, schema);
    } catch (error) {
      if (error instanceof FileError && !(error instanceof ReadError)) return undefined;
      throw error;
    }
  }

  readText(path: string, maxBytes = sizeLimitOf(path)): string | undefined {
    return this.committed(path, (source) => readTextFile(source, maxBytes));
  }

  /** The sorted names of the folder's files that end in `suffix`, without it. */
  list(folder: string, suffix: string): string[] {
    const names = new Set(listFolder(this.path(folder)));
    for (const [path, content] of this.pendingChanges()) {
      if (dirname(path) !== folder) continue;
      if (content === null) names.delete(basename(path));
      else names.add(basename(path));
    }
    const matching = [...names].filter((name) => name.endsWith(suffix) && !name.startsWith('.'));
    return matching.map((name) => name.slice(0, name.length - suffix.length)).sort();
  }

  protected pendingChanges(): Iterable<[string, string | null]> {
    return Object.entries(this.halfApplied() ?? {});
  }

  /** While the commit log cannot be read, no file can be trusted to be current. Each read tries it again. */
  private halfApplied(): CommitLog | undefined {
    if (this.unfinished instanceof FileError) this.unfinished = readUnfinished(this.dataDir);
    if (this.unfinished instanceof FileError) throw this.unfinished;
    return this.unfinished;
  }

  /** Sees a commit that a crash left half applied as if it were whole. */
  private committed<Content>(path: string, read: (file: string) => Content | undefined): Content | undefined {
    const temporary = this.halfApplied()?.[path];
    if (temporary === null) return undefined;
    return (temporary === undefined ? undefined : read(this.path(temporary))) ?? read(this.path(path));
  }
}

/** Sees its own writes. Nothing reaches the disk until the work that it was given to returns. */
export class Transaction extends Files {
  private readonly staged = new Map<string, { text: string; value?: unknown } | null>();

  override read<Schema extends TSchema>(path: string, schema: Schema): Static<Schema> | undefined {
    const staged = this.staged.get(path);
    if (staged === undefined) return super.read(path, schema);
    return staged === null ? undefined : 'value' in staged ? staged.value : JSON.parse(staged.text);
  }

  override readText(path: string, maxBytes?: number): string | undefined {
    const staged = this.staged.get(path);
    if (staged === undefined) return super.readText(path, maxBytes);
    return staged?.text;
  }

  /** Read a file before you replace it: that is what keeps an unreadable one from being overwritten. */
  write<Schema extends TSchema>(path: string, schema: Schema, value: Static<Schema>): void {
    validate(schema, value, (flaw) => invalidInput(flaw, 'Correct that value. Nothing was written.'));
    this.stage(path, { text: `${JSON.stringify(value, null, 2)}\n`, value });
  }

  writeText(path: string, text: string): void {
    this.stage(path, { text });
  }

  /** Throws FileFull at once, so that a caller can go on without this one write. */
  private stage(path: string, content: { text: string; value?: unknown }): void {
    const limit = sizeLimitOf(path);
    if (Buffer.byteLength(content.text) > limit) throw new FileFull(this.path(path), limit);
    this.staged.set(path, content);
    this.seen?.derived.clear();
  }

  /** Removes a file, or a folder with all that it holds. */
  remove(path: string): void {
    this.staged.set(path, null);
    this.seen?.derived.clear();
  }

  changes(): Map<string, string | null> {
    return new Map([...this.staged].map(([path, staged]) => [path, staged?.text ?? null]));
  }

  protected override pendingChanges(): Iterable<[string, string | null]> {
    return [...this.staged].map(([path, staged]) => [path, staged && '']);
  }
}
