/** A refusal that names its cause (`message`) and its fix (`hint`). `code` is stable, for programs. */
export class AweekError extends Error {
  readonly code: string;
  readonly hint: string;

  constructor(code: string, message: string, hint: string) {
    super(message);
    this.name = 'AweekError';
    this.code = code;
    this.hint = hint;
  }
}

/** A file that cannot be used. It is reported by path and never overwritten. */
export class FileError extends AweekError {
  readonly file: string;

  constructor(file: string, cause: string, hint = 'Fix the file or move it away. aweek will not overwrite it.') {
    super('EBAD_FILE', `${file}: ${cause}`, hint);
    this.file = file;
  }
}

/** The system would not read a file, which says nothing of whether it exists or is sound. */
export class ReadError extends FileError {
  constructor(file: string, error: unknown, verb = 'read') {
    super(file, `cannot be ${verb}: ${messageOf(error)}.`, SYSTEM_HINTS[codeOf(error) ?? '']);
  }
}

/** An operation's input that does not fit its schema. Its hint is for someone who wrote JSON. */
export class SchemaError extends AweekError {
  constructor(message: string, hint: string) {
    super('EINVALID_INPUT', message, hint);
  }
}

export function invalidInput(message: string, hint: string): AweekError {
  return new AweekError('EINVALID_INPUT', message, hint);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

const SYSTEM_HINTS: Record<string, string> = {
  ENOSPC: 'The disk is full. Free some space and try again; nothing was lost.',
  EDQUOT: 'The disk quota is used up. Free some space and try again; nothing was lost.',
  EACCES: 'Check the owner and permissions of that path.',
  EPERM: 'Check the owner and permissions of that path.',
  EROFS: 'The disk is read-only. Mount it for writing and try again.',
  EIO: 'The disk reported a fault. Try again, and check the disk if it goes on.',
  EMFILE: 'Too many files are open. Try again, or raise the limit with `ulimit -n`.',
  ENFILE: 'Too many files are open on this machine. Try again.',
  ENOENT: 'Check that the path exists.',
};

/** Any failure, in the shape that the CLI, MCP, Slack and the API all report. */
export function describeError(error: unknown): { code: string; message: string; hint: string } {
  if (error instanceof AweekError) return { code: error.code, message: error.message, hint: error.hint };
  const code = codeOf(error) ?? 'EUNEXPECTED';
  return { code, message: messageOf(error), hint: SYSTEM_HINTS[code] ?? 'Run `aweek doctor` to look for the cause.' };
}
