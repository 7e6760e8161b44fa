import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { seeded, textFrom } from '../../test/support/properties.ts';
import { conforms } from '../core/validate.ts';
import { statFile } from '../files/text-file.ts';
import { parseObject } from '../process/output.ts';
import { Piece } from './protocol.ts';
import { Receiver, sendFile } from './transfer.ts';

test('a file crosses as JSON messages and arrives whole, or not at all if one of them is lost', async () => {
  const base = mkdtempSync(join(tmpdir(), 'aweek-transfer-'));
  onTestFinished(() => rmSync(base, { recursive: true }));
  const parts = fc.array(
    fc.uint8Array({ minLength: 1 }).map((bytes) => Buffer.from(bytes)),
    { maxLength: 4 },
  );
  const holds = fc.asyncProperty(textFrom(...'a "\\\n日😀'), parts, fc.nat(6), async (word, bytes, lost) => {
    const [name, messages] = [`f${word}`, [] as string[]];
    rmSync(join(base, 'in'), { recursive: true, force: true });
    await sendFile({ name }, bytes, async (piece) => messages.push(JSON.stringify(piece)));
    const receiver = new Receiver(base, 'in', { bytes: 1e6, files: 1 });
    for (const piece of messages.toSpliced(lost, 1).map(parseObject)) {
      expect(conforms(Piece, piece)).toBe(true);
      try {
        receiver.accept(piece as Piece);
      } catch (error) {
        expect(error).toMatchObject({ code: 'ETRANSFER' });
      }
    }
    const file = join(base, 'in', name);
    expect(statFile(file) && readFileSync(file)).toEqual(lost < messages.length ? undefined : Buffer.concat(bytes));
  });
  await fc.assert(holds, seeded(30));
});
