// An isolated run's worktree: committed for its check, and closed.

import { join, relative, resolve } from 'node:path';
import { messageOf } from '../core/errors.ts';
import type { Ending } from '../core/outcome/ending.ts';
import { isFinal, verdictOf } from '../core/outcome/verdict.ts';
import { asName } from '../core/text/quote.ts';
import { measureWork } from '../git/base.ts';
import type { Checkout } from '../git/commits.ts';
import { filesWithMarkers, sizeIn } from '../git/diffs.ts';
import { GIT_DEADLINE_SEC } from '../git/git.ts';
import type { Repository } from '../git/locate.ts';
import { amongEntries, provisionedFiles } from '../git/provisioned.ts';
import { checkoutAt, commitAll, returnTo, snapshotOf, uncommittedIn } from '../git/work.ts';
import { branchOf, deleteBranch, findTree, ignoredIn, removeIfClean, removeWorktree } from '../git/worktrees.ts';
import { type Prepared, prepareWorktree } from './prepare-worktree.ts';
import type { RunEvent, RunSpec, Supervisor, WorktreeSpec } from './spec.ts';
import { listBranches, settleBranch, type TaskBranch } from './task-branch.ts';
import type { Workspace } from './workspace.ts';

/** How long a run that has been stopped may still take to commit and count its changes. */
const GRACE_MS = 10_000;
const MAX_NAMED = 5;

const named = (paths: readonly string[]): string => paths.slice(0, MAX_NAMED).map(asName).join(', ');

interface Opened extends Prepared {
  spec: WorktreeSpec;
  supervisor: Supervisor;
  repository: Repository;
}

export class TaskWorktree implements Workspace {
  readonly folder: string;
  readonly #at: Opened;
  readonly #tree: Checkout;
  #branch: TaskBranch;
  /** Why git failed or hung. Once this is set, no further commit is tried. */
  #failure?: string;

  static async *open(run: RunSpec, spec: WorktreeSpec, supervisor: Supervisor): AsyncGenerator<RunEvent, TaskWorktree> {
    const { projectDir, limitsSec } = run;
    const { projectId, env, taskId: id, agent } = spec;
    // A large checkout can take minutes, so it may take as long as the run itself may.
    const opening = { projectDir, projectId, env, signal: supervisor.signal, deadlineSec: limitsSec.run };
    const prepared = yield* prepareWorktree(run, opening, spec);
    const { branch, start } = prepared;
    const name = branch.startsWith('aweek/') ? branch : (spec.branch ?? branchOf({ id, agent }));
    const own = { name, startedAt: start.commit, others: await listBranches(opening) };
    const deadlineSec = Math.min(GIT_DEADLINE_SEC, limitsSec.run);
    const repository = { ...opening, deadlineSec, signal: afterGrace(supervisor.signal) };
    return new TaskWorktree({ ...prepared, spec, supervisor, repository }, own);
  }

  private constructor(at: Opened, branch: TaskBranch) {
    this.#at = at;
    this.#tree = checkoutAt(at.path, at.repository);
    this.#branch = branch;
    this.folder = at.folder;
  }

  get description(): string {
    const { spec, merged, setupFailure } = this.#at;
    const kept = spec.keepsWork
      ? 'aweek commits what you leave there, apart from what git ignores, and the owner decides whether to merge it. Do not push.'
      : 'It holds the work as it was committed.';
    const conflicts =
      merged?.conflicts.length &&
      `The base branch has been merged in, and these files conflict: ${merged.conflicts.map(asName).join(', ')}\nEdit each so that it keeps the intent of both sides, and remove the <<<<<<< and >>>>>>> markers. Yours is the first side.`;
    const setup =
      setupFailure &&
      `With the base merged in, the worktree could not be set up. aweek tries again when you are done. ${setupFailure}`;
    return [
      `## Your worktree\nYou are in a git worktree on a branch of your own: ${this.folder}`,
      kept,
      conflicts,
      setup,
    ]
      .filter(Boolean)
      .join('\n');
  }

  async settle(): ReturnType<Workspace['settle']> {
    if (!this.#at.spec.keepsWork) return { flaws: [] };
    const head = await this.#commit();
    const { hasCheck } = await this.#at.supervisor.standing();
    if (!head) return { flaws: hasCheck ? [`The work could not be committed: ${this.#failure}`] : [] };
    const { merged, setupFailure, setUpAgain } = this.#at;
    const marked = merged ? await filesWithMarkers(this.#tree, merged.tip, head) : [];
    const left = hasCheck ? await uncommittedIn(this.#tree) : [];
    const mustSetUp = hasCheck && marked.length === 0 && (setupFailure || merged?.conflicts.length);
    const notSetUp = mustSetUp && (await setUpAgain());
    const flaws = [
      ...(notSetUp ? [notSetUp] : []),
      ...(marked.length > 0 ? [`Conflict markers are left in ${named(marked)}.`] : []),
      ...(left.length > 0
        ? [
            `Work in a submodule or another repository cannot be committed: ${named(left)}. Undo it, or have git ignore it.`,
          ]
        : []),
    ];
    return { flaws, tidy: hasCheck && left.length === 0 ? () => returnTo(this.#tree, head) : undefined };
  }

  /** A worktree is kept as it is for as long as its task may go on. */
  async *close({ written, ending }: { written: readonly string[]; ending: Ending }): AsyncGenerator<RunEvent> {
    const { spec, supervisor, repository, path } = this.#at;
    // Git cannot be asked at the project's old place.
    if (supervisor.signal.reason?.for === 'moved') return;
    const verdict = verdictOf(ending, await supervisor.standing());
    const outputs = [...spec.outputs, ...written.map((file) => relative(this.folder, resolve(this.folder, file)))];
    const place = await findTree(repository, { id: spec.taskId, agent: spec.agent }).catch(() => undefined);
    if (!place) {
      const diffStat = 'Its worktree is gone, so its changes could not be counted.';
      return yield { type: 'worktree', worktree: { branch: this.#branch.name, diffStat } };
    }
    try {
      if (!spec.keepsWork) return void (isFinal(verdict) && (await this.#discard()));
      const head = isFinal(verdict) ? await this.#commit() : this.#failure ? undefined : await snapshotOf(this.#tree);
      if (!head) throw new Error(this.#failure);
      const { fork, stat } = await measureWork(repository, this.#at.start, head, this.#at.merged?.tip);
      const wasProvisioned = amongEntries(provisionedFiles(path));
      const ignored = named((await ignoredIn(this.#tree)).filter((entry) => !wasProvisioned(entry)));
      const inTree = outputs.map((file) => join(relative(path, this.folder), file));
      const removed = isFinal(verdict) && (await removeIfClean(repository, place, inTree));
      const branch = isFinal(verdict) ? this.#branch.name : place.branch;
      if (removed && !stat && branch.startsWith('aweek/')) await deleteBranch(repository, branch);
      const aside = ignored && `\nIgnored by git${removed ? ', and removed with the worktree' : ''}: ${ignored}`;
      yield {
        type: 'worktree',
        worktree: { branch, diffStat: (stat || 'No changes.') + aside, keptAt: removed ? undefined : path },
      };
      const change = stat ? { branch, head, fork, size: sizeIn(stat) } : undefined;
      if (isFinal(verdict)) yield { type: 'change', change, completes: verdict.next === 'completed' };
    } catch (error) {
      const diffStat = `Its changes could not be committed or counted: ${messageOf(error)}`;
      yield { type: 'worktree', worktree: { branch: this.#branch.name, diffStat, keptAt: path } };
    }
  }

  async #discard(): Promise<void> {
    await removeWorktree(this.#at.repository, this.#at.path);
    await deleteBranch(this.#at.repository, this.#branch.name);
  }

  async #commit(): Promise<string | undefined> {
    if (this.#failure) return undefined;
    const { spec, supervisor } = this.#at;
    const { report } = await supervisor.standing();
    try {
      this.#branch = await settleBranch(this.#tree, this.#branch);
      return await commitAll(
        this.#tree,
        [spec.subject, report?.summary, `Aweek-Task: ${spec.taskId}`].filter(Boolean).join('\n\n'),
      );
    } catch (error) {
      this.#failure = messageOf(error);
      return undefined;
    }
  }
}

function afterGrace(signal: AbortSignal): AbortSignal {
  const later = new AbortController();
  const start = (): void => void setTimeout(() => later.abort(), GRACE_MS).unref();
  if (signal.aborted) start();
  else signal.addEventListener('abort', start);
  return later.signal;
}
