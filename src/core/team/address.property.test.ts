import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded, textFrom, unlessRefused } from '../../../test/support/properties.ts';
import { addressFrom } from './address.ts';

test('an address and the folder after its # come apart as they were joined', () => {
  const url = fc
    .tuple(fc.constantFrom('https://%/', 'ssh://git@%:2222/', 'git@%:', 'file:///%/'), fc.domain())
    .map(([form, host]) => `${form.replace('%', host)}team.git`);
  const steps = fc.array(fc.constantFrom('teams', 'news room', 'v1.2', '#1', '日本'), { maxLength: 3 });
  const holds = fc.property(url, steps, fc.constantFrom('', '/'), (given, inside, slash) => {
    const folder = inside.join('/');
    expect(addressFrom(`${given}#${slash}${folder}${slash}`)).toEqual({ url: given, folder });
  });
  fc.assert(holds, seeded(100));
});

test('any text is a folder, is refused, or is an address with no option, helper program or way out of the clone', () => {
  const start = fc.constantFrom('', 'https://', 'https://a/b#', 'ssh://', 'git@', 'file:///', 'ext::', '-');
  const holds = fc.property(start, textFrom(...'a-/:@# \n', '..', 'host/'), (first, rest) => {
    const address = unlessRefused(() => addressFrom(first + rest));
    if (!address) return;
    expect(address.url).not.toMatch(/^-|^\w+::|^ssh:\/\/([^/]*@)?-|\n/);
    expect(`/${address.folder}/`).not.toContain('/../');
  });
  fc.assert(holds, seeded(500));
});

test('a refusal never repeats a password', () => {
  const scheme = fc.constantFrom('http', 'https', 'HTTPS', 'git', 'git+https', 'ssh');
  const holds = fc.property(scheme, textFrom(...'a:@%+='), (name, more) => {
    expect(() => addressFrom(`${name}://me:${more}hunter2@git.example/team.git#..`)).toThrow(/^(?!.*hunter2).*clones/);
  });
  fc.assert(holds, seeded(100));
});
