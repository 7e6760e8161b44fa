// Turns a run's spec into what is sent to another machine. No environment goes along, and secrets in its text are masked.
import type { Stats } from 'node:fs';
import { AweekError } from '../../core/errors.ts';
import type { Mask } from '../../core/secrets/mask.ts';
import { walk } from '../../files/walk.ts';
import { authorship, commitOf, gitIn } from '../../git/commits.ts';
import { unlessRefused } from '../../git/git.ts';
import type { Repository } from '../../git/locate.ts';
import type { RunSpec } from '../../run/spec.ts';
import type { Order } from '../protocol.ts';
import { LIMITS } from '../transfer.ts';

/** What home knows of a run that it sends to another machine, beyond the run's spec. */
export interface Trip {
  machine: string;
  task: { id: string; agent: string };
  repository: Repository;
  mask: Mask;
  /** Each form of each of the project's secrets. */
  secrets: readonly string[];
  dataDir: string;
  /** Deliverables folders, from `dataDir`: the task's own, and those of the tasks that its prompt names. */
  ownFolder: string;
  otherFolders: readonly string[];
  /** The ids of those other tasks that are under way on this machine. */
  underWay: string[];
}

/** By name, the deliverables that go along. What is over the limit stays, and the task's own come first. */
export function filesToSend({ dataDir, ownFolder, otherFolders }: Trip): { files: Map<string, Stats>; left: string[] } {
  const [files, left] = [new Map<string, Stats>(), [] as string[]];
  let room = LIMITS.deliverables.bytes;
  for (const { path, stats } of [ownFolder, ...otherFolders].flatMap((folder) => walk(dataDir, folder).entries)) {
    if (!stats.isFile()) continue;
    const fits = stats.size <= room && files.size < LIMITS.deliverables.files;
    if (fits) files.set(path, stats);
    else left.push(path);
    room -= fits ? stats.size : 0;
  }
  return { files, left };
}

async function describeCode(repository: Repository): Promise<Order['code']> {
  const head = await unlessRefused(commitOf(repository, 'HEAD'));
  if (!head) return undefined;
  const [isShallow, inside = ''] = (
    await gitIn(repository, 'rev-parse', '--is-shallow-repository', '--show-prefix')
  ).split('\n');
  if (isShallow === 'true')
    throw new AweekError(
      'ESHALLOW',
      'A shallow clone cannot be sent to another machine.',
      'Run `git fetch --unshallow`.',
    );
  const { GIT_AUTHOR_NAME: name = '', GIT_AUTHOR_EMAIL: email = '' } = await authorship(repository);
  return { head, inside: inside.replace(/\/$/, ''), author: { name, email } };
}

export async function writeOrder(trip: Trip, spec: RunSpec, parts: Pick<Order, 'files' | 'worktree'>): Promise<Order> {
  const { id, runner, projectDir, limitsSec, gate, script, check } = spec;
  const { identity, banner, model, webSearch, bounds } = spec.agent;
  if (bounds === 'bypass') throw new Error('Only a run with bounds can be sent to another machine.');
  const { projectDir: _, deliverablesDir, decisions, ...reach } = bounds;
  const { worktree } = parts;
  const words = {
    systemPrompt: identity?.systemPrompt ?? '',
    banner,
    script,
    gate,
    bounds: { ...reach, decisions: decisions && [...decisions] },
    check: check && { files: check.files, filesBefore: check.filesBefore, isRevision: check.isRevision },
  };
  return {
    ...trip.mask(words),
    id,
    agent: trip.task.agent,
    runner,
    homeDir: projectDir,
    model,
    webSearch,
    limitsSec,
    files: parts.files,
    underWay: trip.underWay,
    code: await describeCode(trip.repository),
    worktree: worktree && { ...worktree, setup: trip.mask(worktree.setup) },
  };
}
