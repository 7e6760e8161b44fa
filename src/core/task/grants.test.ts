import { expect, test } from 'vitest';
import { grantFor } from './grants.ts';

test.each([
  ['edit', 'command', `echo "it's"`, `--allow 'echo "it'\\''s"'`],
  ['edit', 'command', 'cat <<END\nhello\nEND', '--access shell'],
  ['edit', 'command', `echo ${'a'.repeat(500)}`, '--access shell'],
  ['shell', 'command', 'true\nsudo true', undefined],
  ['edit', 'command', 'git push origin', undefined],
  ['read', 'write', 'notes.md', '--access edit'],
  ['edit', 'command', 'rm *.tmp', "--allow '=rm *.tmp'"],
])('grant %#: with %s access, a refused %s', (access, action, target, flags) => {
  expect(grantFor({ action, target }, { slug: 'ada', access, deny: ['git push *'] }, {}, { access })).toBe(
    flags && `aweek agent ada ${flags}`,
  );
});
