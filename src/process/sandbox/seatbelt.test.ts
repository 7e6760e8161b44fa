// These read the rules that macOS would be given. They have never been put to its kernel.
import { expect, test } from 'vitest';
import type { Rule } from './layout.ts';
import { fileRules } from './seatbelt.ts';

const rulesOf = (...rules: Rule[]) => fileRules({ rules, links: new Map() });

test("all of aweek's data is closed to writing but the task's deliverables", () => {
  const { denyWrite } = rulesOf(
    { path: '/Users/me/app', access: 'write' },
    { path: '/Users/me/app/.git', access: 'read' },
    { path: '/Users/me/app/.aweek', access: 'hidden' },
    { path: '/Users/me/app/.aweek/agents/fixer/artifacts/task-1', access: 'write' },
  );
  // As the library reads a glob that refuses.
  const refusals = denyWrite.map(
    (glob) => new RegExp(`^${glob.replaceAll('.', '\\.').replaceAll('*', '[^/]*').replaceAll('?', '[^/]')}(/.*)?$`),
  );
  const isOpen = (path: string) => !refusals.some((refusal) => refusal.test(`/Users/me/app/${path}`));
  const open = ['src/a.ts', '.aweek/agents/fixer/artifacts/task-1/a.md'];
  const data = ['config.json', '.locks/write', 'agents/fixer.json', 'agents/fix/x', 'agents/fixer/.env'];
  const tasks = ['task-10/a', 'task-2/a'].map((path) => `agents/fixer/artifacts/${path}`);
  const closed = ['.git/config', ...[...data, ...tasks].map((path) => `.aweek/${path}`)];
  expect([...open, ...closed].filter(isOpen)).toEqual(open);
});

test('a path that the library would take for a glob is refused', () => {
  expect(() => rulesOf({ path: '/Users/me/[app]', access: 'write' })).toThrow('cannot guard');
});
