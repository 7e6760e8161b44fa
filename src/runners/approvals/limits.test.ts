import { expect, test } from 'vitest';
import { attemptsOf } from '../claude/tools.ts';
import { effectOfLimits } from './limits.ts';

const place = {
  folder: '/no/project',
  home: '/no/home',
  deliverablesDir: '/no/project/out',
  allow: ['npm test', 'mail_list'],
  toolLimits: [
    'deny read .env',
    'deny write',
    'allow write docs/*',
    'deny bash',
    'allow bash git *',
    'ask bash git push *',
    'deny webfetch',
    'allow webfetch https://docs.example/*',
    'deny subagent',
    'allow subagent explore',
    'deny mail_*',
  ],
};

test.each([
  ['Read', { file_path: 'README.md' }, 'allow'],
  ['Read', { file_path: 'web/.ENV' }, 'deny'],
  ['Grep', { path: '.env' }, 'deny'],
  ['Write', { file_path: 'docs/a.md' }, 'allow'],
  ['Write', { file_path: 'docs/../README.md' }, 'deny'],
  ['Write', { file_path: 'out/note.md' }, 'allow'],
  ['Bash', { command: 'cd web && git diff' }, 'allow'],
  ['Bash', { command: 'git diff; ls' }, 'deny'],
  ['Bash', { command: 'git diff $(ls)' }, 'deny'],
  ['Bash', { command: 'git push origin' }, 'ask'],
  ['Bash', { command: 'npm test' }, 'allow'],
  ['WebFetch', { url: 'https://docs.example/a' }, 'allow'],
  ['WebFetch', { url: 'https://other.example/a' }, 'deny'],
  ['Agent', { subagent_type: 'Explore' }, 'allow'],
  ['Agent', { subagent_type: 'general-purpose' }, 'deny'],
  ['mcp__mail__send', {}, 'deny'],
  ['mcp__mail__list', {}, 'allow'],
  ['mcp__aweek__report', {}, 'allow'],
])('%s %j: %s', (tool, input, effect) => {
  expect(effectOfLimits({ tool, input, attempts: attemptsOf(tool, input) }, place)).toBe(effect);
});
