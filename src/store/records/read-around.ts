// For showing what is left when a file is damaged. No limit is ever checked with it, and nothing is written from it.
import type { Static, TSchema } from '@sinclair/typebox';
import { FileError } from '../../core/errors.ts';
import { Files } from '../files.ts';
import type { Issue } from './agents.ts';

/** Takes a damaged data file for a missing one, and remembers it. */
class LenientFiles extends Files {
  readonly damaged: FileError[] = [];
  private readonly strict: Files;

  constructor(strict: Files) {
    super(strict.dir);
    this.strict = strict;
  }

  override read<Schema extends TSchema>(path: string, schema: Schema): Static<Schema> | undefined {
    try {
      return this.strict.read(path, schema);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      this.damaged.push(error);
      return undefined;
    }
  }

  override derive<Value>(key: string, compute: (files: Files) => Value): Value {
    try {
      return this.strict.derive(key, compute);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      return compute(this);
    }
  }

  override readCached<Schema extends TSchema>(path: string, schema: Schema): Static<Schema> | undefined {
    return this.strict.readCached(path, schema);
  }

  override readText(path: string, maxBytes?: number): string | undefined {
    return this.strict.readText(path, maxBytes);
  }

  override list(folder: string, suffix: string): string[] {
    return this.strict.list(folder, suffix);
  }
}

/** The first issue of each file. */
export function distinctIssues(issues: readonly Issue[]): Issue[] {
  const byFile = new Map<string, Issue>();
  for (const issue of issues) if (!byFile.has(issue.file)) byFile.set(issue.file, issue);
  return [...byFile.values()];
}

/** Reads something of an agent without its damaged files, and names them. The result is `otherwise` if that fails too. */
export function readAround<Result>(
  files: Files,
  agent: string,
  read: (files: Files) => Result,
  otherwise: Result,
): { result: Result; issues: Issue[] } {
  const lenient = new LenientFiles(files);
  let result = otherwise;
  try {
    result = read(lenient);
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    lenient.damaged.push(error);
  }
  return { result, issues: distinctIssues(lenient.damaged.map(({ file, message }) => ({ file, message, agent }))) };
}
