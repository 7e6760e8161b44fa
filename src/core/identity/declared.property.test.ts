import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded, textFrom, unlessRefused } from '../../../test/support/properties.ts';
import { formatLimit, type Limit, parseLimit, TOOLS, ToolLimits } from '../access/tool-limits.ts';
import { matchesPattern } from '../text/pattern.ts';
import { conforms } from '../validate.ts';
import { declaredIn } from './declared.ts';
import { fieldsOf } from './front-matter.ts';

const limitsOf = (header: string): Limit[] => declaredIn(fieldsOf(header), 'writer.md').limits;
const effectOf = (limits: Limit[], tool: string, call = ''): string =>
  limits.findLast((each) => matchesPattern(each.tool, tool) && matchesPattern(each.pattern ?? '*', call))?.effect ??
  'allow';

const LISTS: ((names: string[]) => string)[] = [
  (names) => ` ${names.join(', ')}`,
  (names) => ` ${names.join(' ')} # a comment`,
  (names) => ` "${names.join(',')}"`,
  (names) => ` ${JSON.stringify(names)}`,
  (names) => ` [\n${names.map((name) => `  '${name}',\n`).join('')}]`,
  (names) => names.map((name) => `\n- ${name}`).join(''),
  (names) => names.map((name) => `\n  # a comment\n  - "${name}"`).join(''),
  (names) => ` >\n  ${names.join(',\n  ')}`,
];

test("Claude Code's lists leave what `tools` names and `disallowedTools` does not, however YAML spells them", () => {
  const all = ['Read', 'Grep', 'Glob', 'Write', 'Edit', 'Bash', 'WebFetch', 'WebSearch', 'Skill', 'mcp__mail__send'];
  const [names, list] = [fc.shuffledSubarray(all, { minLength: 1 }), fc.constantFrom(...LISTS)];
  const holds = fc.property(names, names, list, list, (allowed, denied, one, other) => {
    const limits = limitsOf(`description: Use when: x\ntools:${one(allowed)}\ndisallowedTools:${other(denied)}\n`);
    const left = all.filter((name) => effectOf(limits, name.toLowerCase().replace(/mcp__|_(?=_)/g, '')) === 'allow');
    expect(left).toEqual(all.filter((name) => allowed.includes(name) && !denied.includes(name)));
  });
  fc.assert(holds, seeded(150));
});

type Rules = [pattern: string, effect: string][];
const MAPS: ((rules: Rules) => string)[] = [
  (rules) => `permission:\n  bash:${rules.map(([pattern, effect]) => `\n    "${pattern}": ${effect}`).join('')}`,
  (rules) => `permission:\n\tbash:${rules.map(([pattern, effect]) => `\n\t\t'${pattern}': "${effect}" # x`).join('')}`,
  (rules) => `permission: ${JSON.stringify({ bash: Object.fromEntries(rules) })}`,
  (rules) =>
    `permissions:${rules.map(([pattern, effect]) => `\n  - action: shell\n    resource: "${pattern}"\n    effect: ${effect}`).join('')}`,
];

test("OpenCode's last matching rule still decides each command, however YAML spells the rules", () => {
  const pattern = fc.constantFrom('*', 'git *', 'git push *', 'git push', 'echo a, b: #c', 'ls [ab]*');
  const rules = fc.uniqueArray(fc.tuple(pattern, fc.constantFrom('allow', 'ask', 'deny')), {
    minLength: 1,
    selector: ([each]) => each,
  });
  const holds = fc.property(rules, fc.constantFrom(...MAPS), (given, spell) => {
    const limits = limitsOf(spell(given));
    for (const call of ['git', 'git push', 'git push -f', 'echo a, b: #c', 'ls [ab]c', 'rm x'])
      expect(effectOf(limits, 'bash', call)).toBe(
        given.findLast(([each]) => matchesPattern(each, call))?.[1] ?? 'allow',
      );
    expect(TOOLS.filter((tool) => tool !== 'bash' && effectOf(limits, tool) !== 'allow')).toEqual([]);
  });
  fc.assert(holds, seeded(150));
});

test('any front matter is refused, or gives limits that can be stored and read back', () => {
  const key = fc.constantFrom('tools: ', 'disallowedTools: ', 'permission: ', 'permissions:\n', 'model: ');
  const value = textFrom(...'()[]{},*"\'#| ', ': ', '\n  ', '\n- ', 'Bash(', 'Task(', 'edit', 'mcp__', 'a', ': deny');
  const holds = fc.property(fc.array(fc.tuple(key, value), { maxLength: 3 }), (fields) => {
    const limits = unlessRefused(() => limitsOf(fields.map((field) => field.join('')).join('\n'))) ?? [];
    const lines = limits.map(formatLimit);
    expect(conforms(ToolLimits, lines), lines.join('\n')).toBe(true);
    expect(lines.map(parseLimit)).toEqual(limits);
  });
  fc.assert(holds, seeded(500));
});
