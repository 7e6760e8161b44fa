// Makes a new worktree ready for work: the owner's ignored files, the submodules, and the owner's setup command.

import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { AweekError, codeOf, messageOf } from '../core/errors.ts';
import { describeDenial } from '../core/task/grants.ts';
import { prose, quoted } from '../core/text/quote.ts';
import { removeTree } from '../files/folders.ts';
import { exists, readTextFile } from '../files/text-file.ts';
import { type Checkout, fileAt, gitIn } from '../git/commits.ts';
import { filesBetween } from '../git/diffs.ts';
import { entriesOf } from '../git/git.ts';
import { copyInto, ignoredAmong, includedFiles } from '../git/included.ts';
import {
  amongEntries,
  beforeProvisioningFile,
  isProvisioned,
  provisionedFiles,
  recordProvisionedFiles,
} from '../git/provisioned.ts';
import { initSubmodules } from '../git/submodules.ts';
import { checkoutAt, snapshotOf } from '../git/work.ts';
import { ignoredIn } from '../git/worktrees.ts';
import { describeExit } from '../process/command.ts';
import { parseObject } from '../process/output.ts';
import { RUNNERS } from '../runners/descriptions.ts';
import { type Actor, runAsAgent } from './agent-command.ts';

const MAX_SETUP_OUTPUT = 2000;
/** Keyed by the kind of action that the sandbox refused. */
const SETUP_HINTS: Record<string, string> = {
  network: 'Add the host with `aweek config sandboxHosts`.',
  read: 'Open the folder with `aweek agent AGENT --read-path FOLDER`.',
};

export interface Provisioning {
  /** The worktree's top. */
  path: string;
  setup?: string;
  /** A commit that no agent made, such as the base's tip. Only submodules that it or the owner's HEAD lists are cloned. */
  trusted?: string;
  /** Provision it even if it is ready, because its files have changed, as after a merge. */
  again?: boolean;
}

/** A worktree's work as a commit, and what else lies in it. */
interface Contents {
  commit: string;
  untracked: string[];
}

/** Does nothing to a worktree that is ready, unless `again`. If it fails, the worktree is as it was. */
export async function provision(actor: Actor, project: Checkout, provisioning: Provisioning): Promise<void> {
  const { path, setup, trusted, again } = provisioning;
  const tree = checkoutAt(path, project);
  await undoProvisioning(tree);
  if (isProvisioned(path) && !again) return;
  const [top = '', inside = ''] = (await gitIn(project, 'rev-parse', '--show-toplevel', '--show-prefix')).split('\n');
  const owners = checkoutAt(top, project);
  const before = { commit: await snapshotOf(tree), untracked: await untrackedIn(tree) };
  writeFileSync(beforeProvisioningFile(path), JSON.stringify(before));
  try {
    const copies = [
      ...(await includedFiles(owners, inside)),
      ...(await bringInstructions(actor, owners, inside, path)),
    ];
    for (const file of copies) copyInto(path, top, file);
    await fillSubmodules(tree, owners, trusted);
    if (setup) await runSetup(actor, project, setup, join(path, inside).replace(/\/$/, ''));
    // What the setup does to tracked files, such as rewriting a lock file, is not the agent's work either.
    if (setup) await restoreFiles(tree, before.commit);
    recordProvisionedFiles(path, [
      ...new Set([...provisionedFiles(path), ...copies, ...(await addedSince(tree, before))]),
    ]);
    rmSync(beforeProvisioningFile(path));
  } catch (error) {
    await undoProvisioning({ ...tree, signal: undefined }).catch(() => {});
    throw error;
  }
}

/** Undoes provisioning that was cut short, since its leftovers would look like the agent's work. */
export async function undoProvisioning(tree: Checkout): Promise<void> {
  const file = beforeProvisioningFile(tree.projectDir);
  const { commit, untracked } = (exists(file) && parseObject<Partial<Contents>>(readFileSync(file, 'utf8'))) || {};
  if (commit && untracked) {
    await restoreFiles(tree, commit);
    for (const entry of await addedSince(tree, { commit, untracked }))
      if (!untracked.some((earlier) => entry.endsWith('/') && earlier.startsWith(entry)))
        removeTree(join(tree.projectDir, entry));
  }
  rmSync(file, { force: true });
}

/** Gives the commit's files their content back, and leaves HEAD where it is. */
async function restoreFiles(tree: Checkout, commit: string): Promise<void> {
  await gitIn(tree, 'read-tree', '--reset', '-u', '--no-recurse-submodules', commit);
  await gitIn(tree, 'read-tree', '--reset', 'HEAD');
}

async function addedSince(tree: Checkout, { commit, untracked }: Contents): Promise<string[]> {
  const wasThere = amongEntries([...untracked, ...(await filesBetween(tree, 'HEAD', commit)).map(({ path }) => path)]);
  return (await untrackedIn(tree)).filter((entry) => !wasThere(entry));
}

/** Includes ignored files. */
async function untrackedIn(tree: Checkout): Promise<string[]> {
  return [
    ...entriesOf(await gitIn(tree, 'ls-files', '-z', '--others', '--exclude-standard')),
    ...(await ignoredIn(tree)),
  ];
}

/**
 * Gives the owner's personal instructions that can be copied, because git ignores them. Others would end up in a
 * commit, so they go into the folder above the worktree, where the CLI finds them too.
 */
async function bringInstructions({ runner }: Actor, owners: Checkout, inside: string, path: string): Promise<string[]> {
  const name = RUNNERS[runner].personalInstructions;
  if (!name) return [];
  const places = [...new Set([name, join(inside, name)])];
  const present = entriesOf(await gitIn(owners, '--literal-pathspecs', 'ls-files', '-z', '--others', '--', ...places));
  const ignored = await ignoredAmong(owners, present);
  const others = present.filter((file) => !ignored.includes(file));
  const above = join(dirname(path), name);
  if (others.length === 0) rmSync(above, { force: true });
  else writeFileSync(above, others.map((file) => readTextFile(join(owners.projectDir, file))).join('\n'));
  return ignored;
}

async function fillSubmodules(tree: Checkout, owners: Checkout, trusted = 'HEAD'): Promise<void> {
  const listed = await fileAt(tree, 'HEAD', '.gitmodules');
  if (!listed) return;
  const known = [await fileAt(owners, trusted, '.gitmodules'), await fileAt(owners, 'HEAD', '.gitmodules')];
  try {
    await initSubmodules(tree, owners.projectDir, known.includes(listed));
  } catch (error) {
    if (codeOf(error) !== 'EGIT') throw error;
    const hint =
      'Run `git submodule update --init --recursive` in your own checkout, from which aweek then takes them.';
    throw new AweekError('EWORKTREE', `The worktree's submodules could not be set up: ${messageOf(error)}`, hint);
  }
}

/** Installing can take minutes, so it has as long as a checkout has. */
async function runSetup(actor: Actor, project: Checkout, command: string, folder: string): Promise<void> {
  const request = { command, folder, limitSec: project.deadlineSec ?? 0, signal: project.signal, writes: true };
  const ran = await runAsAgent(actor, request);
  if (ran.exitCode === 0) return;
  const output = `${ran.stdout}${ran.stderr}`.trim();
  const refused = [...new Set(ran.refusals.map((refusal) => describeDenial({ tool: 'worktreeSetup', ...refusal })))];
  const [{ action } = { action: 'other' }] = ran.refusals;
  const hint = SETUP_HINTS[action] ?? 'Fix the command with `aweek config worktreeSetup`.';
  const message = prose(
    `The worktreeSetup command, \`${command}\`, ${describeExit(ran)}.`,
    refused.length > 0 && `The sandbox did not let it ${refused.slice(0, 3).join('; ')}.`,
    quoted(output.length > MAX_SETUP_OUTPUT ? `…${output.slice(-MAX_SETUP_OUTPUT)}` : output),
  );
  throw new AweekError('EWORKTREE_SETUP', message, hint);
}
