import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../test/support/properties.ts';
import { scratchRepository } from '../../test/support/random-changes.ts';
import { RUNNERS } from './descriptions.ts';
import { flawOfVersion, versionOf } from './version.ts';

const rankOf = ([major, minor, patch]: number[]): number => major * 1e10 + minor * 1e5 + patch;

test.each(['claude', 'opencode'] as const)('a version of %s is judged by its numbers, not as text', (name) => {
  const { oldest, newestMajor = Infinity } = RUNNERS[name].versions;
  const least = oldest.split('.').map(Number);
  const near = (number: number) => fc.oneof(fc.constantFrom(number, number + 1, number * 10), fc.nat(number));
  const holds = fc.property(fc.tuple(...least.map(near)), fc.constantFrom('', '+build.7'), (numbers, suffix) => {
    const flaw = flawOfVersion(name, numbers.join('.') + suffix);
    const isFromSource = rankOf(numbers) === 0;
    if (rankOf(numbers) < rankOf(least) && !isFromSource) expect(flaw).toContain('is too old');
    else if (numbers[0] > newestMajor) expect(flaw).toContain('is newer than');
    else expect(flaw).toBeUndefined();
  });
  fc.assert(holds, seeded(200));
});

test('a version is found among the words that a CLI prints around it', async () => {
  const { projectDir, env } = scratchRepository().checkout;
  const program = join(projectDir, 'cli');
  const versions = fc.tuple(fc.nat(30), fc.nat(30), fc.nat(3000), fc.constantFrom('', '-beta.2', '+build.7'));
  const before = fc.constantFrom('', 'v', 'opencode v', 'Migrating 3.5 MB\n');
  const after = fc.constantFrom('\n', '\r\n', ' (Claude Code)\n', '\n9.9.9 is out\n');
  const holds = fc.asyncProperty(before, versions, after, async (start, [major, minor, patch, suffix], end) => {
    const version = `${major}.${minor}.${patch}${suffix}`;
    writeFileSync(program, `#!/bin/sh\nprintf %s '${start}${version}${end}'`, { mode: 0o700 });
    expect(await versionOf(program, env, projectDir)).toBe(version);
  });
  await fc.assert(holds, seeded(10));
});
