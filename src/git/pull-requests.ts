// Pushing a change, and opening its pull request through the owner's `gh`.
import { AweekError, codeOf } from '../core/errors.ts';
import { SECOND } from '../core/time/instant.ts';
import { randomSuffix } from '../files/ids.ts';
import { type CommandResult, describeExit, runProgram } from '../process/command.ts';
import { baseNamed } from './base.ts';
import { type Checkout, gitIn, settingOf } from './commits.ts';
import { GIT_DEADLINE_SEC } from './git.ts';

const PUSH_DEADLINE_SEC = 600;
const ADDRESS = /https?:\/\/\S+/;

async function gh({ projectDir, env }: Checkout, ...args: string[]): Promise<CommandResult> {
  const quiet = { ...env, GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1', NO_COLOR: '1' };
  const request = {
    folder: projectDir,
    env: quiet,
    mark: `gh-${randomSuffix()}`,
    timeoutMs: GIT_DEADLINE_SEC * SECOND,
  };
  return runProgram(['gh', ...args], request).catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw error;
    const hint = 'Install it from https://cli.github.com, and run `gh auth login`.';
    throw new AweekError('ENO_GH', "A pull request needs GitHub's `gh`, which is not on the PATH.", hint);
  });
}

/** The remote of the base, else the one that it follows, else `origin` or the only one. */
async function remoteFor(checkout: Checkout, base: string): Promise<string> {
  const remotes = (await gitIn(checkout, 'remote')).split('\n').filter(Boolean);
  const { branch, remote } = await baseNamed(checkout, base);
  const candidates = [
    remote,
    await settingOf(checkout, `branch.${branch}.remote`),
    'origin',
    remotes.length === 1 ? remotes[0] : undefined,
  ];
  const found = candidates.find((name) => name && remotes.includes(name));
  if (found) return found;
  throw new AweekError('ENO_REMOTE', 'There is no remote to push to.', 'Add one with `git remote add origin URL`.');
}

export interface Proposal {
  branch: string;
  head: string;
  base: string;
  title: string;
  body: string;
}

/** Pushes just that commit, never by force, and gives the address of the branch's pull request. */
export async function openPullRequest(checkout: Checkout, proposal: Proposal, known?: string): Promise<string> {
  const { branch, head, base, title, body } = proposal;
  const remote = await remoteFor(checkout, base);
  // Nothing is pushed if there is no `gh` to go on with.
  await gh(checkout, '--version');
  const push = [
    'push',
    '--quiet',
    '--no-follow-tags',
    '--recurse-submodules=no',
    '--',
    remote,
    `${head}:refs/heads/${branch}`,
  ];
  await gitIn({ ...checkout, deadlineSec: PUSH_DEADLINE_SEC }, ...push);
  if (known && (await hasEnded(checkout, known)) !== true) return known;
  const target = (await baseNamed(checkout, base)).branch;
  const made = await gh(checkout, 'pr', 'create', '--head', branch, '--base', target, '--title', title, '--body', body);
  const said = made.exitCode === 0 ? made.stdout : made.stderr.split('already exists')[1];
  const address = ADDRESS.exec(said ?? '')?.[0];
  if (address) return address;
  throw new AweekError(
    'EGH',
    `${branch} was pushed to ${remote}, but \`gh pr create\` gave no pull request: ${made.stderr.trim() || `it ${describeExit(made)}.`}`,
    'Check `gh auth status`, and try again.',
  );
}

/** Whether it is merged or closed. Undefined if `gh` cannot tell. */
export async function hasEnded(checkout: Checkout, address: string): Promise<boolean | undefined> {
  const answer = await gh(checkout, 'pr', 'view', address, '--json', 'state').catch(() => undefined);
  const state = /\b(OPEN|MERGED|CLOSED)\b/.exec(answer?.stdout ?? '')?.[1];
  return state === undefined ? undefined : state !== 'OPEN';
}

/** Where the branch stands on the remote now. Undefined if it is not there. */
export async function tipOnRemote(checkout: Checkout, base: string, branch: string): Promise<string | undefined> {
  const listing = await gitIn(checkout, 'ls-remote', '--', await remoteFor(checkout, base), `refs/heads/${branch}`);
  return /^\w+/.exec(listing)?.[0];
}
