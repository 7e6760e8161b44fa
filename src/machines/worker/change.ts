// Sends the commits that a task has made on a machine home, as a bundle of what home lacks.
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { AweekError } from '../../core/errors.ts';
import { asName } from '../../core/text/quote.ts';
import { writeBundle } from '../../git/bundles.ts';
import { gitIn } from '../../git/commits.ts';
import { linesAdded } from '../../git/diffs.ts';
import { checkoutAt, commitAll } from '../../git/work.ts';
import { branchOf, deleteBranch, findTree } from '../../git/worktrees.ts';
import { commitsIn, type Order } from '../protocol.ts';
import { describeLimit, LIMITS, partsOf, sendFile } from '../transfer.ts';
import type { Home } from './home.ts';
import type { Mirror } from './mirror.ts';

export class ChangeSender {
  readonly #home: Home;
  readonly #mirror: Mirror;
  readonly #task: { id: string; agent: string };
  readonly #order: Order;
  readonly #secrets: readonly string[];
  #atHome: string;

  constructor(home: Home, mirror: Mirror, at: { taskId: string; order: Order; secrets: readonly string[] }) {
    this.#home = home;
    this.#mirror = mirror;
    this.#task = { id: at.taskId, agent: at.order.agent };
    this.#order = at.order;
    this.#secrets = at.secrets;
    this.#atHome = at.order.worktree?.head ?? '';
  }

  /** Commits and sends the work of a task that will go on, so that another machine or agent can build on it. */
  async sendWorkSoFar(): Promise<void> {
    const { repository } = this.#mirror;
    const { worktree } = this.#order;
    const tree = worktree?.keepsWork && (await findTree(repository, this.#task));
    if (tree) await this.send(await commitAll(checkoutAt(tree.path, repository), worktree.subject));
  }

  /** Without a commit, the task has changed nothing. */
  async send(head = this.#order.worktree?.start): Promise<void> {
    if (!head || head === this.#atHome) return;
    await this.#refuseSecrets(head);
    const file = join(this.#mirror.folder, `${this.#task.id}.bundle`);
    try {
      if (await writeBundle(this.#mirror.repository, file, [head], [...commitsIn(this.#order), this.#atHome])) {
        const stats = statSync(file);
        if (stats.size > LIMITS.change.bytes) throw this.#kept(`is over the limit of ${describeLimit(LIMITS.change)}`);
        await sendFile({ name: 'bundle' }, partsOf(file, stats), (piece) => this.#home.tell({ call: 'bundle', piece }));
      }
    } finally {
      rmSync(file, { force: true });
    }
    await this.#home.ask({ call: 'commit', head });
    this.#atHome = head;
  }

  /** Call it once home has the task's last commit. The agent may have given the branch another name. */
  async forget(branch: string): Promise<void> {
    for (const name of new Set([branch, branchOf(this.#task)])) await deleteBranch(this.#mirror.repository, name);
  }

  /** A commit cannot be masked. */
  async #refuseSecrets(head: string): Promise<void> {
    if (this.#secrets.length === 0) return;
    const { repository } = this.#mirror;
    const added = await linesAdded(repository, this.#atHome, head);
    added.set('a commit message', [await gitIn(repository, 'log', '--format=%B', `${this.#atHome}..${head}`, '--')]);
    for (const [place, lines] of added)
      if (lines.some((line) => this.#secrets.some((secret) => line.includes(secret))))
        throw this.#kept(`holds one of that machine's secrets, in ${asName(place)}`);
  }

  #kept(flaw: string): AweekError {
    return new AweekError(
      'ECHANGE_KEPT',
      `Its change ${flaw}, so it stays there, in ${this.#mirror.repository.projectDir}.`,
      `To have it done again without that, run \`aweek retry ${this.#task.id} --fresh\`.`,
    );
  }
}
