import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { refused } from './typing.ts';

// Each of these is valid UTF-8 too, with NUL characters between its letters.
test.each([
  ['UTF-16LE', Buffer.from('Write the docs.', 'utf16le')],
  ['UTF-16BE', Buffer.from('Write the docs.', 'utf16le').swap16()],
  [
    'UTF-8 with a line that PowerShell appended',
    Buffer.concat([Buffer.from('One.\n'), Buffer.from('Two.', 'utf16le')]),
  ],
])('a file in %s, with no byte order mark, is refused and nothing is stored', async (_, bytes) => {
  const box = await sandbox();
  await box.hire('writer');
  box.write('given.md', bytes);
  const before = box.snapshot();
  for (const command of [
    'hire Editor --description Edits --prompt-file',
    'plan add writer --prompt-file',
    'plan strategy writer --file',
  ])
    expect(await refused(box, `${command} given.md`), command).toMatch(/given\.md: is not UTF-8.*Save it as UTF-8/s);
  expect(box.snapshot()).toEqual(before);
});
