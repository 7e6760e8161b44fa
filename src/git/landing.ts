// Moving the owner's branch forward to a commit, without touching their uncommitted work.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AweekError } from '../core/errors.ts';
import { SECOND } from '../core/time/instant.ts';
import { exists } from '../files/text-file.ts';
import { type Checkout, gitIn, isAncestor, tipOf } from './commits.ts';
import { GIT_DEADLINE_SEC, SETTINGS } from './git.ts';

/** The folder in which the branch is checked out, if it is. */
export async function whereCheckedOut(checkout: Checkout, branch: string): Promise<string | undefined> {
  const folder = await gitIn(checkout, 'for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`);
  return folder && exists(folder) ? folder : undefined;
}

/** Git refuses, and changes nothing, if the branch has moved elsewhere or a file of the owner's is in the way. */
export async function fastForward(checkout: Checkout, branch: string, commit: string): Promise<void> {
  const folder = await whereCheckedOut(checkout, branch);
  // Unlike update-ref, fetch also refuses a branch that is being rebased or bisected.
  const command = folder
    ? ['merge', '--ff-only', '--quiet', '--no-autostash', '--no-overwrite-ignore', '--no-squash', commit]
    : ['fetch', '--no-write-fetch-head', '--no-recurse-submodules', '--no-tags', '.', `${commit}:refs/heads/${branch}`];
  const said = await toTheEnd({ ...checkout, projectDir: folder ?? checkout.projectDir }, command);
  const tip = await tipOf(checkout, branch);
  if (tip && (await isAncestor(checkout, commit, tip))) return;
  throw new AweekError(
    'EIN_THE_WAY',
    `Git would not move ${branch}${folder ? ` in ${folder}` : ''}, so nothing was merged.\n${said}`,
    'Commit or stash what is in the way, or finish what git is doing there, and accept it again.',
  );
}

/**
 * Git changes a checkout's files one by one, and then its branch. So this is the one process that outlives aweek if
 * that is killed, and it writes to a file, since a pipe would break. It gives what git said.
 */
async function toTheEnd({ projectDir, env }: Checkout, command: string[]): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'aweek-merge-'));
  const output = openSync(join(folder, 'output'), 'w');
  try {
    const child = spawn('git', [...SETTINGS, ...command], {
      cwd: projectDir,
      env: { ...env, GIT_REFLOG_ACTION: 'accepted through aweek' },
      detached: true,
      stdio: ['ignore', output, output],
    });
    await once(child, 'exit', { signal: AbortSignal.timeout(10 * GIT_DEADLINE_SEC * SECOND) }).catch((error: Error) => {
      if (error.name !== 'AbortError') throw error;
      child.unref();
      const hint = `It is left to finish, as process ${child.pid}. Run \`git status\` there to see how far it has got.`;
      throw new AweekError('EGIT_HUNG', `Git is still merging in ${projectDir}.`, hint);
    });
    return readFileSync(join(folder, 'output'), 'utf8').trim();
  } finally {
    closeSync(output);
    rmSync(folder, { recursive: true, force: true });
  }
}
