// An isolated run's worktree: opened and made ready, committed for its check, and closed.
import { join, relative, resolve } from 'node:path';
import { messageOf } from '../core/errors.ts';
import type { Ending } from '../core/outcome/ending.ts';
import { isFinal, verdictOf } from '../core/outcome/verdict.ts';
import type { Start } from '../core/result/result.ts';
import { asName } from '../core/text/quote.ts';
import { baseNamed, freshStart, tipsOfBase } from '../git/base.ts';
import { type Checkout, currentBranch, gitIn, haveSameFiles, isAncestor, mergeBase, tipOf } from '../git/commits.ts';
import { filesWithMarkers, sizeIn, statBetween } from '../git/diffs.ts';
import { GIT_DEADLINE_SEC } from '../git/git.ts';
import type { Repository } from '../git/locate.ts';
import {
  amongEntries,
  checkoutAt,
  commitAll,
  furnitureOf,
  mergeInto,
  returnTo,
  snapshotOf,
  uncommittedIn,
} from '../git/work.ts';
import {
  branchOf,
  deleteBranch,
  findTree,
  ignoredIn,
  openWorktree,
  removeIfClean,
  removeWorktree,
} from '../git/worktrees.ts';
import { furnish } from './furnish.ts';
import type { RunEvent, RunSpec, Supervisor, WorktreeSpec } from './spec.ts';
import type { Workspace } from './workspace.ts';

/** How long a run that has been stopped may still take to commit and count its changes. */
const GRACE_MS = 10_000;
const MAX_NAMED = 5;

const named = (paths: readonly string[]): string => paths.slice(0, MAX_NAMED).map(asName).join(', ');

interface Opened {
  spec: WorktreeSpec;
  supervisor: Supervisor;
  repository: Repository;
  path: string;
  folder: string;
  branch: string;
  start: Start;
  /** The branches that were there before the agent began. */
  earlierBranches: string[];
  /** The base's tip, if it was merged in, and the files that then conflicted. */
  merged?: { tip: string; conflicts: string[] };
}

export class TaskWorktree implements Workspace {
  readonly folder: string;
  readonly #at: Opened;
  readonly #tree: Checkout;
  #branch: string;
  /** A git that has failed or hung once is not asked to commit again. */
  #failure?: string;

  static async *open(run: RunSpec, spec: WorktreeSpec, supervisor: Supervisor): AsyncGenerator<RunEvent, TaskWorktree> {
    const { projectDir, limitsSec } = run;
    const { projectId, env, taskId: id, agent } = spec;
    // A large checkout can take minutes, so it may take as long as the run itself may.
    const opening = { projectDir, projectId, env, signal: supervisor.signal, deadlineSec: limitsSec.run };
    let begun: (Start & { stale?: string }) | undefined;
    const startAt = async (): Promise<string> => {
      if (spec.lastHead) return spec.lastHead;
      begun = spec.after ?? (await freshStart(opening, spec.baseBranch));
      return begun.commit;
    };
    const { path, folder, branch } = await openWorktree(opening, { id, agent }, { branch: spec.branch, startAt });
    const tree = checkoutAt(path, opening);
    const { stale, ...start }: Start & { stale?: string } = begun ?? spec.start ?? (await presumedStart(opening, tree));
    yield { type: 'start', start, stale };

    const [baseTip] = start.base ? await tipsOfBase(opening, start.base) : [];
    const merged = spec.mergesBase ? await mergeInBase(opening, tree, spec, start) : undefined;
    try {
      await furnish(run, opening, { path, setup: spec.setup, trusted: baseTip });
    } catch (error) {
      const cleaning = { ...opening, signal: undefined };
      // No agent has worked there, so nothing is lost.
      if (begun) await removeWorktree(cleaning, path).then(() => deleteBranch(cleaning, branch));
      throw error;
    }

    const earlierBranches = (await gitIn(opening, 'for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads')).split(
      '\n',
    );
    const deadlineSec = Math.min(GIT_DEADLINE_SEC, limitsSec.run);
    const repository = { ...opening, deadlineSec, signal: afterGrace(supervisor.signal) };
    const own = branch.startsWith('aweek/') ? branch : (spec.branch ?? branchOf({ id, agent }));
    return new TaskWorktree({
      spec,
      supervisor,
      repository,
      path,
      folder,
      branch: own,
      start,
      earlierBranches,
      merged,
    });
  }

  private constructor(at: Opened) {
    this.#at = at;
    this.#tree = checkoutAt(at.path, at.repository);
    this.#branch = at.branch;
    this.folder = at.folder;
  }

  get description(): string {
    const { spec, merged } = this.#at;
    const kept = spec.keepsWork
      ? 'aweek commits what you leave there, apart from what git ignores, and the owner decides whether to merge it. Do not push.'
      : 'It holds the work as it was committed.';
    const conflicts =
      merged?.conflicts.length &&
      `The base branch has been merged in, and these files conflict: ${merged.conflicts.map(asName).join(', ')}\nEdit each so that it keeps the intent of both sides, and remove the <<<<<<< and >>>>>>> markers. Yours is the first side.`;
    return [`## Your worktree\nYou are in a git worktree on a branch of your own: ${this.folder}`, kept, conflicts]
      .filter(Boolean)
      .join('\n');
  }

  async settle(): ReturnType<Workspace['settle']> {
    if (!this.#at.spec.keepsWork) return { flaws: [] };
    const head = await this.#commit();
    const { hasCheck } = await this.#at.supervisor.standing();
    if (!head) return { flaws: hasCheck ? [`The work could not be committed: ${this.#failure}`] : [] };
    const { merged } = this.#at;
    const marked = merged ? await filesWithMarkers(this.#tree, merged.tip, head) : [];
    const left = hasCheck ? await uncommittedIn(this.#tree) : [];
    const flaws = [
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
      return yield { type: 'worktree', worktree: { branch: this.#branch, diffStat } };
    }
    try {
      if (!spec.keepsWork) return void (isFinal(verdict) && (await this.#discard()));
      const head = isFinal(verdict) ? await this.#commit() : this.#failure ? undefined : await snapshotOf(this.#tree);
      if (!head) throw new Error(this.#failure);
      const isChanged = !(await haveSameFiles(repository, this.#at.start.commit, head));
      const fork = await this.#forkOf(head);
      const stat = isChanged ? await statBetween(repository, fork, head) : '';
      const isFurniture = amongEntries(furnitureOf(path));
      const ignored = named((await ignoredIn(this.#tree)).filter((entry) => !isFurniture(entry)));
      const inTree = outputs.map((file) => join(relative(path, this.folder), file));
      const removed = isFinal(verdict) && (await removeIfClean(repository, place, inTree));
      const branch = isFinal(verdict) ? this.#branch : place.branch;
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
      yield { type: 'worktree', worktree: { branch: this.#branch, diffStat, keptAt: path } };
    }
  }

  async #discard(): Promise<void> {
    await removeWorktree(this.#at.repository, this.#at.path);
    await deleteBranch(this.#at.repository, this.#branch);
  }

  async #forkOf(head: string): Promise<string> {
    const { repository, start, merged } = this.#at;
    const [tip] = merged ? [merged.tip] : start.base ? await tipsOfBase(repository, start.base) : [];
    const fork = tip && (await mergeBase(repository, tip, head));
    return fork && fork !== head ? fork : start.commit;
  }

  async #commit(): Promise<string | undefined> {
    if (this.#failure) return undefined;
    const { spec, supervisor } = this.#at;
    const { report } = await supervisor.standing();
    try {
      await this.#settleBranch();
      return await commitAll(
        this.#tree,
        [spec.subject, report?.summary, `Aweek-Task: ${spec.taskId}`].filter(Boolean).join('\n\n'),
      );
    } catch (error) {
      this.#failure = messageOf(error);
      return undefined;
    }
  }

  /** A branch that the agent made becomes the task's. From none, or from one of the owner's, it returns to its own. */
  async #settleBranch(): Promise<void> {
    const [tree, own] = [this.#tree, this.#branch];
    const now = await currentBranch(tree);
    if (now === own) return;
    const tip = await tipOf(tree, own);
    const losesNothing = !tip || (await isAncestor(tree, tip, 'HEAD'));
    if (now && !this.#at.earlierBranches.includes(now)) {
      this.#branch = now;
      if (losesNothing) await deleteBranch(tree, own);
      return;
    }
    if (!losesNothing && tip !== this.#at.start.commit)
      throw new Error(`The worktree has left ${own}, which holds commits of its own.`);
    await gitIn(tree, 'update-ref', `refs/heads/${own}`, 'HEAD');
    await gitIn(tree, 'symbolic-ref', 'HEAD', `refs/heads/${own}`);
  }
}

/** For a branch whose start is not on record, as after a crash or an upgrade. */
async function presumedStart(project: Checkout, tree: Checkout): Promise<Start> {
  const [ours, theirs] = [await gitIn(tree, 'rev-parse', 'HEAD'), await gitIn(project, 'rev-parse', 'HEAD')];
  return { base: await currentBranch(project), commit: (await mergeBase(project, ours, theirs)) ?? ours };
}

/** Merges the branch that refused the change, which for a remote's base is the local one. */
async function mergeInBase(
  project: Checkout,
  tree: Checkout,
  spec: WorktreeSpec,
  { base }: Start,
): Promise<Opened['merged']> {
  const name = base ? (await baseNamed(project, base)).branch : await currentBranch(project);
  const tip = name && ((await tipOf(project, name)) ?? (base && (await tipsOfBase(project, base))[0]));
  return name && tip ? { tip, conflicts: await mergeInto(tree, { name, tip }, spec.subject) } : undefined;
}

function afterGrace(signal: AbortSignal): AbortSignal {
  const later = new AbortController();
  const start = (): void => void setTimeout(() => later.abort(), GRACE_MS).unref();
  if (signal.aborted) start();
  else signal.addEventListener('abort', start);
  return later.signal;
}
