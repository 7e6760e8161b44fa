import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded, textFrom, unlessRefused } from '../../../test/support/properties.ts';
import { hostFrom } from './hosts.ts';

test('a pasted address gives its host and port, whatever stands around them', () => {
  const address = fc.record({
    before: fc.constantFrom('', ' ', '//', 'https://', 'HTTP://', 'postgres://me:p%40ss@'),
    host: fc.domain(),
    port: fc.oneof(
      fc.constantFrom('', ':80', ':443'),
      fc.integer({ min: 1, max: 65_535 }).map((port) => `:${port}`),
    ),
    after: fc.constantFrom('', '/', '/a:1/@b', '?to=other.example:1', '#top', '\\share', '\n'),
  });
  const holds = fc.property(address, ({ before, host, port, after }) => {
    expect(hostFrom(before + host.toUpperCase() + port + after)).toBe(host + port);
  });
  fc.assert(holds, seeded(200));
});

test('any text is refused, or gives a host that reads back the same and opens no whole machine', () => {
  const text = textFrom(...'a.*:/\\@[]%ü ', 'https://', '*.', 'b.example', 'localhost', '127.0.0.1', '[::1]', ':80');
  const holds = fc.property(text, (typed) => {
    const host = unlessRefused(() => hostFrom(typed));
    if (host === undefined) return;
    expect(hostFrom(host)).toBe(host);
    expect(host).not.toMatch(/^([\d.]+|localhost|\[.*\]|\*\.[^.]*)$|.\*|[/@\s]/);
  });
  fc.assert(holds, { ...seeded(500), examples: [['..:80']] });
});
