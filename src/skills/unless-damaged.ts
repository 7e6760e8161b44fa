import { FileError } from '../core/errors.ts';
import type { Issue } from '../store/records/agents.ts';

/** What `read` gives. A file that it cannot use gives nothing instead, and is added to `issues` once. */
export function unlessDamaged<Value>(issues: Issue[], agent: string, read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    if (!issues.some(({ file }) => file === error.file))
      issues.push({ file: error.file, message: error.message, agent });
    return undefined;
  }
}
