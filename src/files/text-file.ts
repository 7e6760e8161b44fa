import { readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { codeOf, FileError, messageOf, ReadError } from '../core/errors.ts';

export const MEBIBYTE = 1024 * 1024;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Undefined when there is no such file. */
function unlessMissing<Result>(file: string, read: () => Result, verb?: string): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw new ReadError(file, error, verb);
  }
}

export function statFile(file: string): Stats | undefined {
  return unlessMissing(file, () => statSync(file, { throwIfNoEntry: false }));
}

/** Unlike `existsSync`, it throws when it cannot tell. */
export function exists(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return false;
    throw new ReadError(path, error);
  }
}

/** Empty when there is no such folder. */
export function listFolder(folder: string): string[] {
  return unlessMissing(folder, () => readdirSync(folder), 'listed') ?? [];
}

export function readBytes(file: string, maxBytes: number, stats = statFile(file)): Buffer | undefined {
  if (!stats) return undefined;
  if (!stats.isFile()) throw new FileError(file, 'cannot be read: it is not a plain file.');
  if (stats.size > maxBytes)
    throw new FileError(file, `cannot be read: it is larger than the limit of ${maxBytes / MEBIBYTE} MiB.`);
  return unlessMissing(file, () => readFileSync(file));
}

export function decodeText(bytes: Uint8Array, file: string, hint = 'Save it as UTF-8.'): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new FileError(file, 'is not UTF-8 text.', hint);
  }
}

/** For a file that people write: its line ends become `\n`. */
export function decodeLines(bytes: Uint8Array, file: string): string {
  return decodeText(bytes, file).replace(/\r\n?/g, '\n');
}

/** UTF-16 with no byte order mark passes for UTF-8. This is for new input only: what is stored must still open. */
export function refuseNul(text: string, file: string): void {
  if (text.includes('\0'))
    throw new FileError(file, 'is not UTF-8 text: it holds NUL characters, as UTF-16 does.', 'Save it as UTF-8.');
}

/** Undefined when there is no such file. */
export function readTextFile(file: string, maxBytes = MEBIBYTE): string | undefined {
  const bytes = readBytes(file, maxBytes);
  return bytes && decodeLines(bytes, file);
}

export function parseJson(text: string, file: string, hint?: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new FileError(file, `is not valid JSON (${messageOf(error)}).`, hint);
  }
}
