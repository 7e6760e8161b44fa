// What a command reads from a file or from stdin.
import { createReadStream } from 'node:fs';
import { FileError, invalidInput, messageOf } from '../core/errors.ts';
import { excessOf, MAX_INPUT_BYTES } from '../core/json-limits.ts';
import { decodeLines, MEBIBYTE, refuseNul } from '../files/text-file.ts';
import { crossing } from './crossing.ts';

export const sourceName = (file: string): string => (file === '-' ? 'stdin' : file);

/** `-` is stdin. Streamed, so that a pipe works as a file and an endless one is refused. */
export async function readInput(file: string): Promise<string> {
  const brought = crossing.laptop?.inputs.get(file);
  if (brought !== undefined) return brought;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      size += chunk.length;
      if (size > MAX_INPUT_BYTES) throw new Error(`it is larger than the limit of ${MAX_INPUT_BYTES / MEBIBYTE} MiB`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw new FileError(sourceName(file), `cannot be read: ${messageOf(error)}.`, 'Nothing was changed.');
  }
  const text = decodeLines(Buffer.concat(chunks), sourceName(file));
  refuseNul(text, sourceName(file));
  return text;
}

export function parseJsonInput(text: string, source: string): object {
  const hint = `Give one JSON object, such as {"agent":"writer"}. Nothing was changed.`;
  const excess = excessOf(text);
  if (excess) throw invalidInput(`${source} ${excess}`, 'Send it in smaller parts. Nothing was changed.');
  let input: unknown;
  try {
    input = JSON.parse(text.trim());
  } catch (error) {
    throw invalidInput(`${source} is not valid JSON (${messageOf(error)}).`, hint);
  }
  if (typeof input === 'object' && input !== null && !Array.isArray(input)) return input;
  throw invalidInput(`${source} is not a JSON object.`, hint);
}
