import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded, textFrom } from '../../../test/support/properties.ts';
import { readReport } from '../../process/sandbox/script.ts';
import { blockedHosts, blockedPaths } from './blocked.ts';

const RULES = [{ path: '/no-such-project', access: 'write' as const }];
const ERRORS = [
  (path) => `touch: cannot touch '${path}': Read-only file system`,
  (path) => `mkdir: cannot create directory ‘${path}’: Read-only file system`,
  (path) => `bash: line 1: ${path}: Read-only file system`,
  (path) => `Error: EROFS: read-only file system, open '${path}'`,
  (path) => `OSError: [Errno 30] Read-only file system: '${path}'`,
];

const traceOf = (output: string, report = 'started\0') => ({
  command: 'make',
  cwd: '/no-such-project',
  home: '/no-such-home',
  output,
  report: readReport(report),
});

test("a write is reported by its whole path from any tool's error, unless the command could write there", () => {
  const names = textFrom(...'a -.日(', 'b/').map((name) => `f${name}.txt`);
  const holds = fc.property(fc.constantFrom(...ERRORS), names, (error, name) => {
    const output = ['Building', error(`/no-such-project/${name}`), error(`/no-such-home/${name}`), ''].join('\n');
    const blocked = blockedPaths(traceOf(output), RULES);
    expect(blocked.map(({ action, target }) => [action, target])).toEqual([['write', join('/no-such-home', name)]]);
  });
  fc.assert(holds, seeded(200));
});

test('whatever a command prints or forges, only whole paths and hosts that are not allowed are reported', () => {
  const output = textFrom(...`/~'"\0\n.`, ': ', 'EROFS', 'ENOENT', 'EAI_AGAIN ', 'a.example', 'b.example');
  const forged = textFrom('\0', '\n', '/', '..', 'Tcp: ', 'AttemptFails');
  const holds = fc.property(output, forged, (text, report) => {
    const trace = traceOf(`EAI_AGAIN b.example ${text}`, `started\0${report}`);
    expect(trace.report.started).toBe(true);
    for (const { target } of blockedPaths(trace, RULES)) expect(target).toMatch(/^\/[^\0]*$/);
    const hosts = blockedHosts(trace, [], ['a.example']).map(({ target }) => target);
    expect(hosts).toContain('b.example');
    expect(hosts).not.toContain('a.example');
  });
  fc.assert(holds, seeded(300));
});
