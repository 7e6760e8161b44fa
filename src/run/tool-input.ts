// Filters input before MCP's SDK sees it, since the SDK parses anything and disconnects on an oversized message.
import { Transform } from 'node:stream';
import { excessOf, MAX_INPUT_BYTES } from '../core/json-limits.ts';
import { MEBIBYTE } from '../files/text-file.ts';

const NEWLINE = 10;
const EDGE_BYTES = 200;
const ID = String.raw`"id"\s*:\s*(-?\d+|"[^"\\]*")`;
/** Clients write a request's id either before its params or after them. */
const [LEADING_ID, TRAILING_ID] = [new RegExp(`^\\s*\\{[^{]*?${ID}`), new RegExp(`${ID}[^{}]*\\}\\s*$`)];

export type Refuse = (id: string | number | undefined, flaw: string) => void;

function idOf(message: Buffer): string | number | undefined {
  const [head, tail] = [message.subarray(0, EDGE_BYTES), message.subarray(-EDGE_BYTES)];
  const id = LEADING_ID.exec(String(head))?.[1] ?? TRAILING_ID.exec(String(tail))?.[1];
  return id?.startsWith('"') ? id.slice(1, -1) : id && Number(id);
}

/** Passes on each line that is within the limits for JSON input, and has the others refused. */
export function withinLimits(refuse: Refuse): Transform {
  let [parts, size]: [Buffer[], number] = [[], 0];
  return new Transform({
    transform(chunk: Buffer, _, done) {
      for (let start = 0, end = 0; start < chunk.length; start = end) {
        end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
        parts.push(chunk.subarray(start, end));
        size += end - start;
        const tooLong = size > MAX_INPUT_BYTES;
        // Only the two ends are needed now, for the id.
        if (tooLong) parts.splice(2, parts.length - 4);
        if (chunk[end - 1] !== NEWLINE) continue;
        const line = Buffer.concat(parts);
        [parts, size] = [[], 0];
        const flaw = tooLong
          ? `is larger than the limit of ${MAX_INPUT_BYTES / MEBIBYTE} MiB.`
          : excessOf(String(line));
        if (flaw) refuse(idOf(line), flaw);
        else this.push(line);
      }
      done();
    },
  });
}
