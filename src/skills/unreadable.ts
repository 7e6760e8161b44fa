import { FileError } from '../core/errors.ts';
import type { Issue } from '../store/records/agents.ts';

/** Gathers the files that an answer could not read, each once, so that it can give the rest. */
export class Unreadable {
  private readonly byFile = new Map<string, Issue>();

  get issues(): Issue[] {
    return [...this.byFile.values()];
  }

  add(issue: Issue): void {
    this.byFile.set(issue.file, issue);
  }

  /** What `read` returns, or `fallback` if a file stops it. */
  or<Value>(fallback: Value, agent: string | undefined, read: () => Value): Value {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      this.add({ file: error.file, message: error.message, agent });
      return fallback;
    }
  }
}
