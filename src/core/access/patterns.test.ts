import { expect, test } from 'vitest';
import { askPatternFrom, inOwnForm, patternFrom, rightFormOf } from './patterns.ts';

test.each([
  ['mcp__github__add_label', 'github_add_label'],
  ['mcp__my-server__list_all', 'my-server_list_all'],
  ['mcp__claude_ai_Gmail__send', 'claude_ai_Gmail_send'],
  ['mcp__github', 'github_*'],
  ['mcp__github__*', 'github_*'],
  ['mcp__github__get_*', 'github_get_*'],
  ['Bash(npm test:*)', 'npm test *'],
  [' Bash( npm run build ) ', 'npm run build'],
  ['Bash(git commit *)', 'git commit *'],
  ['Bash(npm run test:unit)', 'npm run test:unit'],
  ['bash(ls*)', 'ls*'],
  ['Bash(echo $(date))', 'echo $(date)'],
])('%s is read as %s', (typed, pattern) => {
  expect([patternFrom(typed), inOwnForm(typed), patternFrom(pattern)]).toEqual([pattern, pattern, pattern]);
});

test.each([
  'npm run test:*',
  'bash',
  'bash deploy.sh',
  'read x',
  'github_*',
  '*',
  '=rm *.tmp',
  'echo $(date)',
  '(cd a)',
])('%s stays as it is', (pattern) =>
  expect([patternFrom(pattern), rightFormOf(pattern)]).toEqual([pattern, undefined]),
);

test.each([
  ['Read(~/notes/**)', '--read-path'],
  ['Edit', '--access edit'],
  ['WebFetch(domain:example.com)', '--host'],
  ['Bash', 'Name a command'],
  ['Bash(*)', 'Name a command'],
  ['Bash(:*)', 'Name a command'],
  ['Bash(npm test:*), Bash(git diff:*)', 'by itself'],
  ['mcp__a__b mcp__a__c', 'by itself'],
  ['Read, Grep', 'by itself'],
  ['mcp__github__add_label(bug)', 'without its arguments'],
  ['mcp__*', 'each server'],
  ['Frob(x)', 'npm test *'],
])('%s is refused with the right form', (typed, hint) => {
  expect(() => patternFrom(typed)).toThrow(expect.objectContaining({ hint: expect.stringContaining(hint) }));
  expect([inOwnForm(typed), rightFormOf(typed)]).toEqual([typed, expect.stringContaining(hint)]);
});

test.each([
  ['mcp__mail__send_campaign', 'mail_send_campaign'],
  ['!Bash(git push:*)', '!git push *'],
  ['WebFetch', 'webfetch'],
  ['WebFetch(domain:example.com)', 'webfetch *://example.com*'],
  ['Edit(./docs/**)', 'write docs/*'],
  ['Read(private/**/*.md)', 'read private/*.md'],
])('%s is asked as %s', (typed, pattern) => {
  expect([askPatternFrom(typed), askPatternFrom(pattern)]).toEqual([pattern, pattern]);
});
