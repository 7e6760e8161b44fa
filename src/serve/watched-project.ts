import type { Static, TSchema } from '@sinclair/typebox';
import { Project } from '../store/project.ts';
import type { ProjectWatch } from './changes.ts';

/** Reads a data file once, and then not until its folder changes. A transaction still looks at the disk. */
export class WatchedProject extends Project {
  private readonly watch: ProjectWatch;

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

  private once<Value>(path: string, manner: unknown, read: () => Value): Value {
    const file = this.path(path);
    // In the middle of a commit, a file's content may lie under another name.
    const readings = this.unfinished ? undefined : this.watch.readingsOf(file.slice(0, file.lastIndexOf('/')));
    const known = readings?.get(path) as { manner: unknown; value: Value } | undefined;
    if (known && known.manner === manner) return known.value;
    const value = read();
    readings?.set(path, { manner, value });
    return value;
  }
}
