import { expect, test } from 'vitest';
import { checkFilesAmong } from './check-files.ts';

const SCRIPTS = { test: 'npm run unit', unit: 'node tools/run.js', build: 'tsc' };

test.each([
  ['npm test', 'changed', 'package.json', {}, false],
  ['npm test', 'changed', 'package.json', { build: 'true' }, false],
  ['npm test', 'changed', 'package.json', { test: 'true' }, true],
  ['npm test', 'changed', 'package.json', { unit: 'true' }, true],
  ['pnpm test', 'changed', 'package.json', { pretest: 'rm -r test' }, true],
  ['npm test', 'changed', 'tools/run.js', {}, true],
  ['npm test', 'changed', 'package-lock.json', {}, false],
  ['npm test', 'changed', 'src/price.js', {}, false],
  ['npm test', 'changed', 'src/price.test.js', {}, true],
  ['npm test', 'deleted', 'test/price.js', {}, true],
  ['npm test', 'added', 'test/new.js', {}, false],
  ['npm test', 'added', 'vitest.config.ts', {}, true],
  ['pytest -q', 'changed', 'app/test_price.py', {}, true],
  ['go test ./...', 'changed', 'price_test.go', {}, true],
  ['make', 'changed', 'Makefile', {}, true],
  ['cd . && ./bin/ci', 'changed', 'bin/ci', {}, true],
  ['sh "check.sh"', 'added', 'check.sh', {}, true],
  ['grep -q done notes.md', 'changed', 'notes.md', {}, false],
  ['grep -q done notes.md', 'changed', 'test/price.js', {}, false],
  ['npm run constructor', 'changed', 'package.json', {}, false],
] as const)('for `%s`, %s %s with scripts %j is one of its own: %s', (command, status, path, edits, expected) => {
  const found = checkFilesAmong([{ path, status }], command, { before: SCRIPTS, after: { ...SCRIPTS, ...edits } });
  expect(found).toEqual(expected ? [path] : []);
});
