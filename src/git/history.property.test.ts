import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded, textFrom } from '../../test/support/properties.ts';
import { scratchRepository } from '../../test/support/random-changes.ts';
import { ownSubjects } from './history.ts';

const commits = fc.array(
  fc.record({
    email: fc.constantFrom('owner@example.com', 'Owner@Example.com', 'other@example.com', ''),
    subject: textFrom(...'a "%\t\u2028日', '%n').map((text) => `Fix ${text}.`),
    body: fc.constantFrom('', '\n', '\n\nowner@example.com\nMore'),
  }),
  { minLength: 1 },
);

test("the owner's subjects come back as they were written, and nobody else's", async () => {
  const { checkout } = scratchRepository();
  const git = (args: string[], input = '') =>
    execFileSync('git', args, { ...checkout, cwd: checkout.projectDir, input });
  git(['config', 'user.email', 'owner@example.com']);
  git(['symbolic-ref', 'HEAD', 'refs/heads/work']);
  const holds = fc.asyncProperty(commits, async (made) => {
    const entries = made.map(({ email, subject, body }, at) => {
      const data = `data ${Buffer.byteLength(subject + body)}\n${subject}${body}`;
      return `commit refs/heads/work\ncommitter A <${email}> ${1_800_000_000 + at} +0000\n${data}\n`;
    });
    git(['fast-import', '--quiet', '--force'], `reset refs/heads/work\n${entries.join('')}`);
    const owners = made.filter(({ email }) => /^owner/i.test(email)).map(({ subject }) => subject);
    expect(await ownSubjects(checkout, '2027-01-01', [])).toEqual(owners.reverse());
  });
  await fc.assert(holds, seeded(15));
});
