import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../test/support/properties.ts';
import { scratchRepository } from '../../test/support/random-changes.ts';
import { includedFiles } from './included.ts';

const PATHS = ['.env', 'a b.txt', 'config/日本.json', ':magic', 'say "hi"', '-n', '.aweek/agents/writer/.env'];

test("a file is included if both lists name it and it is not aweek's own, however the list was saved", async () => {
  const { checkout } = scratchRepository();
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(checkout.projectDir, path)), { recursive: true });
    writeFileSync(join(checkout.projectDir, path), text);
  };
  for (const path of PATHS) write(path, 'x');
  const [some, starts, ends] = [
    fc.subarray(PATHS),
    fc.constantFrom('', '\ufeff'),
    fc.constantFrom('\n', '\r\n', '  \n\n'),
  ];
  const holds = fc.asyncProperty(some, some, starts, ends, async (ignored, named, start, end) => {
    write('.gitignore', ignored.join('\n'));
    write('.worktreeinclude', start + named.join(end));
    const both = named.filter((path) => ignored.includes(path) && !path.startsWith('.aweek/'));
    expect((await includedFiles(checkout, '')).sort()).toEqual(both.sort());
  });
  await fc.assert(holds, seeded(15));
});

test('a list whose lines end with CR alone is refused, since git would find nothing in it', async () => {
  const { checkout } = scratchRepository();
  writeFileSync(join(checkout.projectDir, '.worktreeinclude'), PATHS.join('\r'));
  await expect(includedFiles(checkout, '')).rejects.toThrow('.worktreeinclude: ends its lines with CR alone');
});
