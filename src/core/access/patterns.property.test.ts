import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded, textFrom, unlessRefused } from '../../../test/support/properties.ts';
import { matchesPattern } from '../text/pattern.ts';
import { askPatternFrom, inOwnForm, patternFrom, rightFormOf } from './patterns.ts';

const word = fc.constantFrom('npm', 'run', 'test:unit', '--force', '$(date)', './a.sh', '"x, y"');
const words = fc.array(word, { minLength: 1, maxLength: 3 });

test("Claude Code's prefix rule matches the commands that begin with its words, and no others", () => {
  const holds = fc.property(words, fc.array(word, { maxLength: 2 }), words, (prefix, more, other) => {
    const pattern = patternFrom(`Bash(${prefix.join(' ')}:*)`);
    expect(matchesPattern(pattern, [...prefix, ...more].join(' '))).toBe(true);
    expect(matchesPattern(pattern, `${prefix.join(' ')}x`)).toBe(false);
    expect(matchesPattern(pattern, other.join(' '))).toBe(prefix.every((each, at) => other[at] === each));
    expect(askPatternFrom(`!Bash(${prefix.join(' ')}:*)`)).toBe(`!${pattern}`);
  });
  fc.assert(holds, seeded(200));
});

test("an MCP server's name covers its own tools only", () => {
  const name = fc.stringMatching(/^[a-c][a-c-]{0,2}$/);
  const holds = fc.property(name, name, name, (server, other, tool) => {
    expect(matchesPattern(patternFrom(`mcp__${server}`), patternFrom(`mcp__${other}__${tool}`))).toBe(server === other);
  });
  fc.assert(holds, seeded(200));
});

test('any text means the same typed or stored, and is refused exactly when a stored one is warned of', () => {
  const text = textFrom(...'()*:, !_\n', 'Bash', 'Bash(', 'Read', 'WebFetch(', 'domain:', 'mcp__', '__', 'git', ':*)');
  const holds = fc.property(text, (typed) => {
    const pattern = unlessRefused(() => patternFrom(typed));
    expect(inOwnForm(typed)).toBe(pattern ?? typed);
    expect(rightFormOf(typed) === undefined).toBe(pattern !== undefined);
    unlessRefused(() => askPatternFrom(typed));
  });
  fc.assert(holds, seeded(500));
});
