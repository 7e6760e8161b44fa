import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { procTable, psTable } from '../../src/process/process-table.ts';

const tables = Object.entries(process.platform === 'linux' ? { procTable, psTable } : { psTable });
const name = fc.string({ unit: fc.constantFrom(') Z 1', '(', ')', ' ', '\n', '7', '字'), minLength: 1, maxLength: 4 });

test.each(tables)('%s reads a process rightly, whatever it is called', async (_table, table) => {
  const folder = mkdtempSync(join(tmpdir(), 'aweek-names-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const holds = fc.asyncProperty(name, async (called) => {
    const program = join(folder, called);
    symlinkSync('/bin/sleep', program);
    const child = spawn(program, ['600'], { env: { MARK: 'one' }, detached: true });
    const pid = child.pid as number;
    try {
      expect(table.list(pid)).toEqual([
        { pid, parent: process.pid, group: pid, started: expect.stringMatching(/\d$/) },
      ]);
      expect(['MARK=one', 'MARK=on', 'ARK=one'].map((entry) => table.carrying(entry, [pid]))).toEqual([[pid], [], []]);
    } finally {
      child.kill('SIGKILL');
      await once(child, 'exit');
      rmSync(program);
    }
    expect(table.list(pid)).toEqual([]);
  });
  await fc.assert(holds, { seed: 1, numRuns: 15 });
});
