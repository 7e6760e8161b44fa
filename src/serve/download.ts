// A deliverable's own bytes. Whatever they are, a browser must never take them for a page or a script of the dashboard.
import type { FileHandle } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { Type } from '@sinclair/typebox';
import { invalidInput } from '../core/errors.ts';
import { Exactly, OneOf } from '../core/fields.ts';
import { MAX_MASKED_FILE } from '../core/secrets/mask.ts';
import { validate } from '../core/validate.ts';
import { bytesAt, IMAGE_TYPES, openDeliverable, whichFile } from '../skills/deliverables/open.ts';
import type { Files } from '../store/files.ts';

const Query = Exactly({ ...whichFile, inline: Type.Optional(OneOf(['true', 'false'])) });
const CHUNK = 256 * 1024;
/** The only kinds that a browser may show by itself. */
const INLINE_TYPES: Record<string, string> = { ...IMAGE_TYPES, '.pdf': 'application/pdf' };
/** No page, script or style sheet gets its type. An `<img>` needs that of an SVG, and runs and fetches nothing in it. */
const TYPES: Record<string, string> = {
  ...INLINE_TYPES,
  '.svg': 'image/svg+xml',
  '.csv': 'text/csv',
  '.json': 'application/json',
  '.md': 'text/markdown',
  '.txt': 'text/plain',
};
const SEALED = "sandbox; default-src 'none'; frame-ancestors 'none'";

/** RFC 6266: the whole name as UTF-8, after a plain one for older clients. */
function disposition(manner: 'inline' | 'attachment', name: string): string {
  const plain = name.replace(/[^\w .()+,=@-]/gu, '_');
  const whole = encodeURIComponent(name.replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}]/gu, '_'));
  const encoded = whole.replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  return `${manner}; filename="${plain}"; filename*=UTF-8''${encoded}`;
}

/** Undefined unless the file is text that holds a secret. */
async function maskedCopy(
  handle: FileHandle,
  size: number,
  redact: (text: string) => string,
): Promise<Buffer<ArrayBuffer> | undefined> {
  if (size > MAX_MASKED_FILE || (await bytesAt(handle, 0, Math.min(size, CHUNK))).includes(0)) return undefined;
  const text = (await bytesAt(handle, 0, size)).toString();
  const masked = redact(text);
  return masked === text ? undefined : Buffer.from(masked);
}

/** Reads only as fast as the client takes it, and closes the file however the stream ends. */
function streamOf(handle: FileHandle, size: number): ReadableStream<Uint8Array> {
  let sent = 0;
  return new ReadableStream({
    async pull(stream) {
      try {
        const chunk = await bytesAt(handle, sent, Math.min(CHUNK, size - sent));
        if (chunk.length === 0) throw new Error('The file shrank while it was being sent.');
        sent += chunk.length;
        stream.enqueue(chunk);
        if (sent < size) return;
        stream.close();
      } catch (error) {
        stream.error(error);
      }
      await handle.close();
    },
    cancel: () => handle.close(),
  });
}

export async function download(
  files: Files,
  query: Record<string, string>,
  { redact, headOnly }: { redact: (text: string) => string; headOnly: boolean },
): Promise<Response> {
  const input = validate(Query, query, (flaw) => invalidInput(flaw, 'Give the `path` from `deliverables list`.'));
  const { handle, path, stats } = await openDeliverable(files, input);
  let stream: ReadableStream<Uint8Array> | undefined;
  try {
    const masked = await maskedCopy(handle, stats.size, redact);
    const extension = extname(path).toLowerCase();
    const isInline = input.inline === 'true' && extension in INLINE_TYPES;
    const headers = {
      'Cache-Control': 'no-store',
      'Content-Type': TYPES[extension] ?? 'application/octet-stream',
      'Content-Length': String(masked?.length ?? stats.size),
      'Content-Disposition': disposition(isInline ? 'inline' : 'attachment', basename(path)),
      'Content-Security-Policy': SEALED,
      ...(masked && { 'Aweek-Masked': 'true' }),
    };
    if (headOnly || masked || stats.size === 0) return new Response(headOnly ? null : masked, { headers });
    stream = streamOf(handle, stats.size);
    return new Response(stream, { headers });
  } finally {
    if (!stream) await handle.close();
  }
}
