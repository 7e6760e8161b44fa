import { Value } from '@sinclair/typebox/value';
import { expect, test } from 'vitest';
import { describeLimits, ToolLimits } from '../access/tool-limits.ts';
import { declaredIn } from './declared.ts';
import { fieldsOf } from './front-matter.ts';
import { take } from './taking.ts';

function taken(header: string, chosen = {}) {
  const declared = declaredIn(fieldsOf(header), 'a.md');
  return take(declared, { title: 'The CLI', model: declared.model === 'haiku' ? 'haiku' : undefined }, chosen);
}

const READER = 'deny glob, bash, webfetch, websearch, subagent, skill, MCP tools';

test.each([
  'tools: Read, Grep',
  'Tools : read grep  # no more',
  'tools: "Read, Grep"',
  'tools: [Read, "Grep", TodoWrite]',
  'tools:\n  [\n    Read,\n    Grep,\n  ]',
  'tools:\n- Read\n\n- Grep',
  'tools:\n\t- "Read" # files\n\t- Grep',
  'tools: >-\n  Read,\n  Grep',
  'description: Use when: x\n tools: Read,\n  Grep',
  'tools: Read, Grep, Write, Bash\ndisallowedTools: Write, Bash',
  'tools: Read, Grep\npermission:\n  bash: allow',
  'tools:\n  "*": false\n  read: true\n  grep: True',
  'permission: {"*": deny, read: allow, grep: allow}',
  'permissions:\n  - action: "*"\n    resource: "*"\n    effect: deny\n  - { action: read, effect: allow }\n  - action: grep\n    effect: allow',
])('%j leaves reading and searching', (header) => {
  const { access, toolLimits = [] } = taken(header);
  expect([access, describeLimits(toolLimits)]).toEqual(['read', [READER]]);
  expect(Value.Check(ToolLimits, toolLimits)).toBe(true);
});

test.each([
  ['', undefined, undefined],
  ['tools:', undefined, undefined],
  ['tools: "*"', undefined, undefined],
  ['tools: All tools', undefined, undefined],
  ['permission:\n  bash: allow\n  edit: allow', undefined, undefined],
  ['permissionMode: bypassPermissions', undefined, undefined],
  ['permissionMode: plan', 'read', undefined],
  ['disallowed-tools: Write, Edit', 'read', undefined],
  ['disallowedTools: Write, NotebookEdit', undefined, ['deny write']],
  ['tools:\n  write: false\n  bash: false', 'read', ['deny bash']],
  ['tools:\n  write: true\n  edit: false', undefined, ['deny edit']],
  ['disallowedTools: Bash(git push:*), mcp__mail', undefined, ['deny bash git push *', 'deny mail_*']],
  ['disallowedTools: Edit(./docs/**)', undefined, ['deny write docs/*', 'deny edit docs/*']],
  [
    'permission:\n  edit: deny\n  bash:\n    "*": ask\n    git diff*: allow\n    "npm run a:b": deny\n  webfetch: deny',
    'read',
    ['ask bash', 'allow bash git diff*', 'deny bash npm run a:b', 'deny webfetch'],
  ],
  ['permission:\n  bash:\n    "rm *": deny\n    "*": allow', undefined, undefined],
])('%j gives access %s and the limits %j', (header, access, toolLimits) => {
  const found = taken(header);
  expect([found.access, found.toolLimits]).toEqual([access, toolLimits]);
});

test.each([
  ['permission:\n  edit: never', 'gives edit "never"'],
  ['permission:\n  edit:deny', 'its "permission" gives'],
  ['disallowedTools: Bash(rm *, Write', 'brackets'],
  ['permissions:\n  - edit', 'no action'],
])('%j is refused, not guessed at', (header, message) => {
  expect(() => taken(header)).toThrow(message);
});

test('whatever has no effect is named', () => {
  const header =
    'model: gpt\ntools: Read, Bash(npm test:*), magic\nskills:\n  - pdf\nmcpServers:\n  - github\n  - db:\n      command: db\nmaxTurns: 3';
  expect(taken(header).leftOut.map(({ field, reason }) => `${field}: ${reason.split('. ')[0]}`)).toEqual([
    'model: gpt',
    'grants: npm test *',
    'skills: pdf',
    'mcpServers: github, db',
    'tools: magic',
    'maxTurns: aweek does not take that from a file.',
  ]);
  expect(taken('model: inherit')).toEqual({ leftOut: [] });
});

test("the owner's choices win, and are said", () => {
  expect(taken('model: haiku\ndisallowedTools: Write, Edit, Bash, Skill', { model: 'opus', access: 'shell' })).toEqual({
    toolLimits: ['deny skill'],
    leftOut: [
      { field: 'model', reason: 'haiku. You chose opus.' },
      { field: 'limits', reason: 'its ban on changing files and commands. You chose shell access.' },
    ],
  });
});
