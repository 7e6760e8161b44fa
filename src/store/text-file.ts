import { readFileSync, statSync } from 'node:fs';
import { codeOf, FileError, messageOf } from '../core/errors.ts';

export const MEBIBYTE = 1024 * 1024;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Undefined when there is no such file. */
export function readBytes(file: string, maxBytes: number): Buffer | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile()) throw new Error('it is not a plain file');
    if (stats.size > maxBytes) throw new Error(`it is larger than the limit of ${maxBytes / MEBIBYTE} MiB`);
    return readFileSync(file);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw new FileError(file, `cannot be read: ${messageOf(error)}.`);
  }
}

export function decodeText(bytes: Uint8Array, file: string): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new FileError(file, 'is not UTF-8 text.', 'Save it as UTF-8.');
  }
}

/** A file that people write, with its line ends as `\n`. Undefined when there is no such file. */
export function readTextFile(file: string, maxBytes = MEBIBYTE): string | undefined {
  const bytes = readBytes(file, maxBytes);
  return bytes && decodeText(bytes, file).replace(/\r\n?/g, '\n');
}

export function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new FileError(file, `is not valid JSON (${messageOf(error)}).`);
  }
}
