import { once } from 'node:events';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { capture, lines, parseObject } from './output.ts';

async function read(chunks: Iterable<Buffer>) {
  const found = [];
  for await (const line of lines(Readable.from(chunks))) found.push(line);
  return found;
}

function* chunked(text: string, size: number) {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

const seeded = { seed: 1, numRuns: 100 };
const text = fc.string({ unit: fc.constantFrom(...'a 字😀') });
const size = fc.integer({ min: 1, max: 9 });

test('lines are the same wherever the chunks are cut', async () => {
  const holds = async (rows: string[], chunk: number) => {
    expect(await read(chunked(rows.map((row) => `${row}\n`).join(''), chunk))).toEqual(rows);
  };
  await fc.assert(fc.asyncProperty(fc.array(text), size, holds), seeded);
});

test('a line is cut at 8 MB, and the next is whole', async () => {
  const flood = Array(20).fill(Buffer.alloc(1024 * 1024, 'x'));
  const [long, next] = await read([...flood, Buffer.from('\nnext')]);
  expect([long.length, next]).toEqual([8 * 1024 * 1024, 'next']);
});

test('captured output within its limit is whole wherever the chunks are cut', async () => {
  const holds = async (written: string, chunk: number) => {
    const stream = Readable.from(chunked(written, chunk));
    const captured = capture(stream, Math.max(1, Buffer.byteLength(written)));
    await once(stream, 'end');
    expect(captured()).toEqual({ text: written, truncated: false });
  };
  await fc.assert(fc.asyncProperty(text, size, holds), seeded);
});

test('a line is read if it is a whole JSON object, and passed over otherwise', () => {
  const holds = (json: string, cut: number) => {
    expect(parseObject(json)).toEqual(json.startsWith('{') ? JSON.parse(json) : undefined);
    expect(parseObject(json.slice(0, cut % json.length))).toBeUndefined();
  };
  fc.assert(fc.property(fc.json(), fc.nat(), holds), seeded);
});
