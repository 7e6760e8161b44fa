// Reading a process's output in bounded memory.
import type { Readable } from 'node:stream';

export interface Captured {
  text: string;
  truncated: boolean;
}

/** Drains a stream, keeping its start and its end in `limit` bytes. The result gives what has come so far. */
export function capture(stream: Readable, limit: number): () => Captured {
  const half = Math.ceil(limit / 2);
  let start = Buffer.alloc(0);
  let end = Buffer.alloc(0);
  let total = 0;
  stream.on('data', (chunk: Buffer) => {
    total += chunk.length;
    const room = limit - half - start.length;
    if (room > 0) start = Buffer.concat([start, chunk.subarray(0, room)]);
    end = Buffer.concat([end, chunk.subarray(room)]).subarray(-half);
  });
  return () =>
    total <= limit
      ? { text: Buffer.concat([start, end]).toString(), truncated: false }
      : { text: `${start}\n[${total - limit} bytes left out]\n${end}`, truncated: true };
}

const MAX_LINE_BYTES = 8 * 1024 * 1024;
const NEWLINE = 0x0a;

/** A stream's lines, each cut at 8 MB. A stream that breaks just ends: its process's exit tells the rest. */
export async function* lines(stream: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let pieces: Buffer[] = [];
  let room = MAX_LINE_BYTES;
  const keep = (piece: Buffer): void => {
    if (room > 0) pieces.push(piece.subarray(0, room));
    room -= piece.length;
  };
  try {
    for await (const chunk of stream) {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        keep(chunk.subarray(start, end));
        yield Buffer.concat(pieces).toString();
        pieces = [];
        room = MAX_LINE_BYTES;
        start = end + 1;
      }
      if (start < chunk.length) keep(chunk.subarray(start));
    }
  } catch {
    return;
  }
  if (pieces.length > 0) yield Buffer.concat(pieces).toString();
}

/** Undefined for anything but a JSON object, since a CLI's hooks and plugins may print what they like. */
export function parseObject<Shape extends object>(text: string): Shape | undefined {
  if (!text.startsWith('{')) return undefined;
  try {
    return JSON.parse(text) as Shape;
  } catch {
    return undefined;
  }
}
