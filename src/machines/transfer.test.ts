import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { walk } from '../files/walk.ts';
import { Receiver, sendFile } from './transfer.ts';

function receiving(limit = { bytes: 1e6, files: 1000 }) {
  const base = mkdtempSync(join(tmpdir(), 'aweek-transfer-'));
  onTestFinished(() => rmSync(base, { recursive: true }));
  const receiver = new Receiver(base, 'task/in', limit);
  const send = (name: string, bytes: Buffer | string) =>
    sendFile({ name }, [Buffer.from(bytes)], async (piece) => receiver.accept(piece));
  return { base, receiver, send };
}

test.each([0, 1, 128 * 1024, 128 * 1024 + 1, 300_000])('a file of %i bytes arrives whole', async (size) => {
  const { base, send } = receiving();
  const bytes = Buffer.from(Array.from({ length: size }, (_, at) => at % 251));
  await send('a/b.bin', bytes);
  expect(readFileSync(join(base, 'task/in/a/b.bin')).equals(bytes)).toBe(true);
  expect(readdirSync(join(base, 'task/in'))).toEqual(['a']);
});

test('no name, and no link that lies in wait, leads out of the folder', async () => {
  const { base, receiver, send } = receiving();
  mkdirSync(join(base, 'task/in'), { recursive: true });
  writeFileSync(join(base, 'file'), 'mine');
  const parts = fc.array(fc.constantFrom('..', '.', '', 'link', 'file', 'a', '\0', '\\', '~'), {
    minLength: 1,
    maxLength: 5,
  });
  await fc.assert(
    fc.asyncProperty(parts, async (name) => {
      for (const [link, target] of [
        ['link', base],
        ['file', join(base, 'file')],
      ]) {
        rmSync(join(base, 'task/in', link), { recursive: true, force: true });
        symlinkSync(target, join(base, 'task/in', link));
      }
      await Promise.resolve(name.join('/'))
        .then((path) => Promise.all([receiver.withdraw(path), send(path, 'theirs')]))
        .catch((error) => expect(error.code).toBe('ETRANSFER'));
      const outside = walk(base).entries.filter(({ path }) => !path.startsWith('task/in'));
      expect([outside.map(({ path }) => path), readFileSync(join(base, 'file'), 'utf8')]).toEqual([
        ['file', 'task'],
        'mine',
      ]);
    }),
    { seed: 20, numRuns: 300 },
  );
});

test('what is over a limit is refused and leaves nothing, while a file that is sent again counts once', async () => {
  const { base, receiver, send } = receiving({ bytes: 200_000, files: 2 });
  for (let round = 0; round < 3; round++) await send('one', 'x'.repeat(60_000));
  await expect(send('two', 'x'.repeat(150_000))).rejects.toThrow('200 kB in 2 files');
  receiver.close();
  await expect(send('three', '')).rejects.toThrow('limit');
  expect(readdirSync(join(base, 'task/in'))).toEqual(['one']);
});
