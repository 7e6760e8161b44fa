import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cronLine, entryIn, withEntry } from './crontab.ts';
import { jobFor } from './job.ts';

const job = jobFor('heartbeat', '/work/a', { HOME: '/home/sam' });
const line = cronLine(job, { unit: 'minute', step: 10 });

test('adding and removing an entry leaves any other lines as they were', () => {
  const neighbour = jobFor('heartbeat', '/work/ab', { HOME: '/home/sam' });
  const otherLine = fc.oneof(
    fc.string({ unit: fc.integer({ min: 11, max: 255 }).map((byte) => String.fromCharCode(byte)) }),
    fc.constantFrom('', '# aweek:project-heartbeat:/work/ab', cronLine(neighbour)),
  );
  const tables = fc.array(otherLine).map((lines) => lines.map((text) => `${text}\n`).join(''));
  fc.assert(
    fc.property(tables, tables, (above, below) => {
      const installed = withEntry(above, job, line) + below;
      expect(entryIn(installed, job)).toBe(line);
      expect(withEntry(installed, job, line)).toBe(installed);
      expect(withEntry(installed, job, undefined)).toBe(above + below);
    }),
    { seed: 3 },
  );
});

test("the owner's line survives under a marker whose own line was deleted", () => {
  expect(withEntry('# aweek:project-heartbeat:/work/a\n0 3 * * * backup', job, undefined)).toBe('0 3 * * * backup\n');
});
