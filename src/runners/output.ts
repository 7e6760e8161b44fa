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
