import type { Static, TSchema } from '@sinclair/typebox';
import type { Files } from '../store/files.ts';
import { Project } from '../store/project.ts';
import type { ProjectWatch } from './changes.ts';

/** By folder, its readings as they were when something was derived from it. */
type Inputs = Map<string, unknown>;

/** Reads a data file once, and then not until its folder changes. A transaction still looks at the disk. */
export class WatchedProject extends Project {
  private readonly watch: ProjectWatch;
  private inputs: Inputs | undefined;

  constructor(dir: string, watch: ProjectWatch) {
    super(dir);
    this.watch = watch;
  }

  override read<Schema extends TSchema>(path: string, schema: Schema): Static<Schema> | undefined {
    return this.once(path, schema, () => super.read(path, schema));
  }

  override list(folder: string, suffix: string): string[] {
    return [...this.once(`${folder}/*${suffix}`, suffix, () => super.list(folder, suffix))];
  }

  override derive<Value>(key: string, compute: (files: Files) => Value): Value {
    if (this.inputs) return compute(this);
    const kept = this.readingsOf(this.dataDir);
    const known = kept?.get(key) as { inputs: Inputs; value: Value } | undefined;
    if (known && [...known.inputs].every(([folder, was]) => this.readingsOf(folder) === was)) return known.value;
    this.inputs = new Map();
    try {
      const value = compute(this);
      kept?.set(key, { inputs: this.inputs, value });
      return value;
    } finally {
      this.inputs = undefined;
    }
  }

  private once<Value>(path: string, variant: unknown, read: () => Value): Value {
    const file = this.path(path);
    const folder = file.slice(0, file.lastIndexOf('/'));
    const readings = this.readingsOf(folder);
    this.inputs?.set(folder, readings);
    const known = readings?.get(path) as { variant: unknown; value: Value } | undefined;
    if (known && known.variant === variant) return known.value;
    const value = read();
    readings?.set(path, { variant, value });
    return value;
  }

  /** In the middle of a commit, a file's content may lie under another name. */
  private readingsOf(folder: string): Map<string, unknown> | undefined {
    return this.unfinished ? undefined : this.watch.readingsOf(folder);
  }
}
