import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { aweek, pasteable } from './shell-words.ts';

test('a pasted command holds no unseen character, and a shell reads each word back as it was', () => {
  const unit = fc.constantFrom(...'a é東\'"`$\\;&|<>*!#~(){}\n\r\t\x03\x1b\u202e\u200b');
  const words = fc.sample(fc.string({ unit }), { seed: 1, numRuns: 300 });
  const line = pasteable(aweek(...words));
  expect(line).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  const read = execFileSync('/bin/bash', ['--norc', '-rc', `aweek() { printf '%s\\0' "$@"; }; ${line}`], {
    env: { PATH: '/nonexistent' },
    encoding: 'utf8',
  });
  expect(read.split('\0').slice(0, -1)).toEqual(words);
});
