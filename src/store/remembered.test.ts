import { mkdtempSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readRemembered } from './remembered.ts';

test('a file is parsed again exactly when it has changed, even to the same size and modification time', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'aweek-'));
  onTestFinished(() => {
    vi.useRealTimers();
    rmSync(folder, { recursive: true });
  });
  const file = join(folder, 'note');
  const parse = vi.fn(String);
  const read = () => readRemembered(file, 100, parse, parse);
  const write = (text) => {
    writeFileSync(file, text);
    utimesSync(file, 0, 0);
    return statSync(file).ctimeMs;
  };

  write('one');
  expect([read(), read()]).toEqual(['one', 'one']);
  const changedAt = write('two');
  expect(read()).toBe('two');

  vi.setSystemTime(Date.now() + 60_000);
  expect([read(), read()]).toEqual(['two', 'two']);
  await vi.waitUntil(() => write('six') > changedAt);
  expect(read()).toBe('six');
  rmSync(file);
  expect([read(), parse.mock.calls.length]).toEqual([undefined, 3]);
});
