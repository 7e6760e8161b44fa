// The change that the demo has made, sends back and merges, and what the scripted model does for it.
import { execFileSync } from 'node:child_process';
import { aweekTool, editFile, readFile, type Script, steps } from '../../test/support/scripted-model.ts';
import type { DemoPlace } from './team.ts';

const TITLE = 'Mention sharing in the README';
const LAST_WORDS = 'looks after.\n';
const LONG =
  '\nWith Larder you are now also able to share any of your lists with all of the people in your household.\n';
const SHORT = '\nShare a list with everyone at home.\n';

export const REVISION = 'Shorter, please.';

export const CHANGE = {
  title: TITLE,
  prompt: 'Add one sentence to README.md which says that a list can be shared with a household.',
  isolation: 'worktree' as const,
  verify: { command: 'sh test.sh' },
};

export function makeRepository({ dir, env }: DemoPlace): void {
  const settings = [
    'user.name=Demo',
    'user.email=demo@example.com',
    'commit.gpgSign=false',
    'core.hooksPath=/dev/null',
  ];
  const git = (...args: string[]): Buffer =>
    execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], { cwd: dir, env });
  git('init', '--quiet', '--initial-branch=main');
  git('add', '--all');
  git('commit', '--quiet', '--message=Start Larder');
}

/** Undefined for any other task. */
export function scriptForChange(prompt: string, usage: object): Script | undefined {
  if (!prompt.includes(`## Task: ${TITLE}\n`)) return undefined;
  const [edit, summary] = prompt.includes(REVISION)
    ? [editFile('README.md', LONG, SHORT), 'The sentence is down to seven words.']
    : [editFile('README.md', LAST_WORDS, LAST_WORDS + LONG), 'The README now mentions shared lists.'];
  const calls = [readFile('README.md'), edit, aweekTool('report', { outcome: 'done', summary })];
  return steps(...calls.map((call) => ({ calls: [call], usage })), { text: summary, usage });
}
