// A task's branch while its run is on another machine. Home decides where it starts, and measures what comes back.
import { AweekError } from '../../core/errors.ts';
import { isFinal, type Verdict } from '../../core/outcome/verdict.ts';
import type { Start } from '../../core/result/result.ts';
import { branchToMergeIn, freshStart, measureWork, tipsOfBase } from '../../git/base.ts';
import { readBundle } from '../../git/bundles.ts';
import { gitIn, tipOf } from '../../git/commits.ts';
import { sizeIn } from '../../git/diffs.ts';
import { whereCheckedOut } from '../../git/landing.ts';
import type { Repository } from '../../git/locate.ts';
import { checkoutAt, commitAll } from '../../git/work.ts';
import { branchOf, deleteBranch, findTree, removeWorktree } from '../../git/worktrees.ts';
import type { RunEvent, WorktreeSpec } from '../../run/spec.ts';
import type { Order } from '../protocol.ts';

export class AwayBranch {
  readonly start: Start;
  readonly stale?: string;
  readonly order: NonNullable<Order['worktree']>;
  readonly #repository: Repository;
  readonly #name: string;
  /** Where aweek last left the branch. */
  #tip?: string;
  #head: string;

  static async open(repository: Repository, spec: WorktreeSpec): Promise<AwayBranch> {
    const task = { id: spec.taskId, agent: spec.agent };
    const name = spec.branch ?? branchOf(task);
    const tree = await findTree(repository, task);
    // The task has worked at home before, and that work goes along.
    if (tree) {
      const work = await commitAll(checkoutAt(tree.path, repository), spec.subject);
      await gitIn(repository, 'update-ref', `refs/heads/${name}`, work);
      await removeWorktree(repository, tree.path);
    }
    const folder = await whereCheckedOut(repository, name);
    if (folder)
      throw new AweekError(
        'EWORKTREE',
        `Its branch, ${name}, is checked out in ${folder}.`,
        'Switch to another branch there, and retry the task.',
      );
    const tip = await tipOf(repository, name);
    // Work that exists keeps its start. Otherwise it starts from the work that it follows, its stored start, or the base.
    const { stale, ...start }: Start & { stale?: string } =
      ((tip ?? spec.lastHead) && spec.start) ||
      spec.after ||
      spec.start ||
      (await freshStart(repository, spec.baseBranch));
    const [baseTip] = start.base ? await tipsOfBase(repository, start.base) : [];
    const usual = start.base && baseTip ? { name: start.base, tip: baseTip } : undefined;
    const base = spec.mergesBase ? await branchToMergeIn(repository, start.base) : usual;
    const { subject, outputs, keepsWork, setup, mergesBase } = spec;
    const head = tip ?? spec.lastHead ?? start.commit;
    const order = { subject, outputs, keepsWork, setup, mergesBase, start: start.commit, head, base };
    return new AwayBranch({ repository, name, tip, start, stale, order });
  }

  private constructor(
    at: Pick<AwayBranch, 'start' | 'stale' | 'order'> & { repository: Repository; name: string; tip?: string },
  ) {
    this.#repository = at.repository;
    this.#name = at.name;
    this.#tip = at.tip;
    this.#head = at.order.head;
    this.start = at.start;
    this.stale = at.stale;
    this.order = at.order;
  }

  /** Moves the branch, and no other ref, to a commit that has come home. */
  async land(head: string, bundle: string | undefined): Promise<void> {
    if (!this.order.keepsWork) return;
    await readBundle(this.#repository, bundle, [head]);
    if ((await tipOf(this.#repository, this.#name)) !== this.#tip)
      throw new AweekError(
        'EWORKTREE',
        `Its branch, ${this.#name}, was moved while it ran. Its work is the commit ${head}.`,
        'Merge that yourself, or retry the task.',
      );
    await gitIn(this.#repository, 'branch', '--force', '--no-track', '--', this.#name, head);
    this.#tip = head;
    this.#head = head;
  }

  async *close(verdict: Verdict): AsyncGenerator<RunEvent> {
    if (!this.order.keepsWork) return;
    const [branch, head, { mergesBase, base }] = [this.#name, this.#head, this.order];
    const { fork, stat } = await measureWork(this.#repository, this.start, head, mergesBase ? base?.tip : undefined);
    if (!stat && this.#tip && branch.startsWith('aweek/')) await deleteBranch(this.#repository, branch);
    else if (stat && !this.#tip) await this.land(head, undefined);
    yield { type: 'worktree', worktree: { branch, diffStat: stat || 'No changes.' } };
    const change = stat ? { branch, head, fork, size: sizeIn(stat) } : undefined;
    if (isFinal(verdict)) yield { type: 'change', change, completes: verdict.next === 'completed' };
  }
}
