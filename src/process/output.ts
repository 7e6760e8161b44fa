// Reading a process's output in bounded memory.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { PassThrough, type Readable } from 'node:stream';
import { setFlagsFromString } from 'node:v8';

export interface Captured {
  text: string;
  truncated: boolean;
}

/** Drains a stream, keeping its start and its end in `limit` bytes. The result gives what has come so far. */
export function capture(stream: Readable, limit: number): () => Captured {
  const half = Math.ceil(limit / 2);
  const start: Buffer[] = [];
  let end = Buffer.alloc(0);
  let total = 0;
  stream.on('data', (chunk: Buffer) => {
    const room = Math.max(0, limit - half - total);
    total += chunk.length;
    if (room > 0) start.push(chunk.subarray(0, room));
    end = Buffer.concat([end, chunk.subarray(room)]).subarray(-half);
  });
  return () =>
    total <= limit
      ? { text: Buffer.concat([...start, end]).toString(), truncated: false }
      : { text: `${Buffer.concat(start)}\n[${total - limit} bytes left out]\n${end}`, truncated: true };
}

const MAX_LINE_BYTES = 8 * 1024 * 1024;
const LONG_LINE_BYTES = 64 * 1024;
const NEWLINE = 0x0a;

/** A stream's lines, each cut at 8 MB. A stream that breaks just ends: its process's exit tells the rest. */
export async function* lines(stream: AsyncIterable<Buffer>): AsyncGenerator<string> {
  // One buffer serves every line, so a flood leaves little garbage. Its pages cost nothing until they are written.
  const line = Buffer.allocUnsafeSlow(MAX_LINE_BYTES);
  let length = 0;
  try {
    for await (const chunk of stream) {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        length += chunk.copy(line, length, start, end);
        // Left to itself, V8 lets some 200 MB of long strings pile up before it collects them.
        if (length > LONG_LINE_BYTES) setFlagsFromString('--optimize-for-size');
        yield line.toString('utf8', 0, length);
        length = 0;
        start = end + 1;
      }
      length += chunk.copy(line, length, start);
    }
  } catch {
    return;
  }
  if (length > 0) yield line.toString('utf8', 0, length);
}

/** Far more than a pipe holds, so only an orphan that goes on writing reaches it. */
const MAX_UNREAD_BYTES = MAX_LINE_BYTES;

/**
 * The lines that a child prints, however late or slowly they are read. Call it as soon as the child has started.
 * A slow reader holds the child up. Once that has exited, the rest is set aside at once, before its pipe is closed.
 */
export function printedLines(child: ChildProcessWithoutNullStreams): AsyncGenerator<string> {
  const { stdout } = child;
  const unread = stdout.pipe(new PassThrough(), { end: false });
  const setAside = (chunk: Buffer): unknown => unread.writableLength < MAX_UNREAD_BYTES && unread.write(chunk);
  child.once('exit', () => stdout.unpipe().on('data', setAside).resume());
  // A pipe that breaks is closed too.
  stdout.on('error', () => {}).once('close', () => unread.end());
  return lines(unread);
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
