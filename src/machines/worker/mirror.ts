// A machine's copy of one project's code. It has no remote, and its checkout follows the project's HEAD at home.
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AweekError } from '../../core/errors.ts';
import { DAY } from '../../core/time/instant.ts';
import type { Environment } from '../../files/environment.ts';
import { removeTree } from '../../files/folders.ts';
import { digest } from '../../files/ids.ts';
import { exists, listFolder } from '../../files/text-file.ts';
import { statsOf, walk } from '../../files/walk.ts';
import { knownAmong, readBundle } from '../../git/bundles.ts';
import { commitOf, gitIn, isAncestor, tipOf } from '../../git/commits.ts';
import { locate, type Repository, stateFolder } from '../../git/locate.ts';
import { checkoutAt } from '../../git/work.ts';
import { branchOf, deleteBranch, findTree, removeWorktree } from '../../git/worktrees.ts';
import { clearSandboxLeftovers } from '../../runners/sandbox/leftovers.ts';
import { commitsIn, type Order, type Ticket } from '../protocol.ts';
import { isPlainName, LIMITS, makeRealFolder, Receiver } from '../transfer.ts';
import type { Home } from './home.ts';

/** How long a task's worktree and files stay on this machine after their last use. */
const KEPT_FOR_MS = 30 * DAY;
const MAX_TIPS = 500;

/** By folder, the last preparation that was asked for. A project's runs take turns at it. */
const preparing = new Map<string, Promise<unknown>>();
const sweptAt = new Map<string, number>();

export class Mirror {
  /** Holds the checkout, and what is on its way in or out. */
  readonly folder: string;
  readonly repository: Repository;
  readonly #top: string;
  readonly #order: Order;
  readonly #task: { id: string; agent: string };

  constructor({ machine, projectId: homeId, taskId }: Ticket, order: Order, env: Environment, signal: AbortSignal) {
    const { inside = '', author } = order.code ?? {};
    if (inside && (!isPlainName(inside) || /(^|\/)\.git(\/|$)/i.test(inside)))
      throw new AweekError('ETRANSFER', "The project's folder is not inside its repository.", '');
    // Its own id, since home may be this same computer and have worktrees under the project's.
    const projectId = digest(`${machine}/${homeId}`);
    this.folder = stateFolder({ env, projectId }, 'mirrors');
    this.#top = join(this.folder, order.code ? 'code' : 'work');
    const identity = author && { GIT_COMMITTER_NAME: author.name, GIT_COMMITTER_EMAIL: author.email };
    const projectDir = join(this.#top, inside);
    this.repository = { projectDir, projectId, env: { ...env, ...identity }, signal, deadlineSec: order.limitsSec.run };
    this.#order = order;
    this.#task = { id: taskId, agent: order.agent };
  }

  prepare(home: Home): Promise<void> {
    const prepared = (preparing.get(this.folder) ?? Promise.resolve()).then(() => this.#prepare(home));
    preparing.set(
      this.folder,
      prepared.catch(() => {}),
    );
    return prepared;
  }

  async #prepare(home: Home): Promise<void> {
    const { code, worktree } = this.#order;
    mkdirSync(this.#top, { recursive: true, mode: 0o700 });
    if (code) await this.#checkOut(code, home);
    makeRealFolder(this.#top, join(code?.inside ?? '', '.aweek'));
    if (Date.now() - (sweptAt.get(this.folder) ?? 0) > DAY) await this.#sweep();
    if (code && worktree) await this.#placeBranch(worktree);
  }

  async #checkOut({ head }: NonNullable<Order['code']>, home: Home): Promise<void> {
    const top = checkoutAt(this.#top, this.repository);
    const excluded = join(this.#top, '.git/info/exclude');
    if (!exists(excluded)) {
      await gitIn(top, 'init', '--quiet', '--template=', `--object-format=${head.length > 40 ? 'sha256' : 'sha1'}`);
      mkdirSync(join(excluded, '..'), { recursive: true });
      writeFileSync(excluded, '.aweek/\n');
    }
    const [wanted, current] = [commitsIn(this.#order), await commitOf(top, 'HEAD')];
    const known = await knownAmong(top, wanted);
    if (known.length < wanted.length) {
      const tips = await gitIn(top, 'for-each-ref', `--count=${MAX_TIPS}`, '--format=%(objectname)', 'refs/heads');
      const receiver = new Receiver(this.folder, 'incoming', LIMITS.code);
      home.onPiece = (piece) => receiver.accept({ ...piece, name: 'bundle' });
      try {
        await home.ask({ call: 'code', has: [...known, current ?? '', ...tips.split('\n')].filter(Boolean) });
        await readBundle(top, join(this.folder, 'incoming/bundle'), wanted);
      } finally {
        removeTree(join(this.folder, 'incoming'));
      }
    }
    if (current !== head) await gitIn(top, 'checkout', '--quiet', '--force', '--detach', head);
  }

  /** The task's work here is kept if its conversation goes on here, and home has nothing that it lacks. */
  async #placeBranch({ head, base }: NonNullable<Order['worktree']>): Promise<void> {
    const { repository } = this;
    const branch = branchOf(this.#task);
    if (base && base.name !== branch) await gitIn(repository, 'update-ref', `refs/heads/${base.name}`, base.tip);
    const tree = await findTree(repository, this.#task);
    const here = tree ? await commitOf(checkoutAt(tree.path, repository), 'HEAD') : await tipOf(repository, branch);
    if (here && this.#order.script.resume && (await isAncestor(repository, head, here))) {
      if (tree) utimesSync(tree.path, new Date(), new Date());
      return;
    }
    if (tree) await removeWorktree(repository, tree.path);
    await gitIn(repository, 'update-ref', `refs/heads/${branch}`, head);
  }

  async #sweep(): Promise<void> {
    const { repository } = this;
    const isOld = (path: string): boolean => Date.now() - (statsOf(path)?.mtimeMs ?? Date.now()) > KEPT_FOR_MS;
    sweptAt.set(this.folder, Date.now());
    await clearSandboxLeftovers(repository.projectDir);
    for (const name of listFolder(this.folder))
      if (name.endsWith('.unsent') && isOld(join(this.folder, name))) removeTree(join(this.folder, name));
    // Down to agents/<agent>/artifacts/<task>.
    const data = join(repository.projectDir, '.aweek');
    for (const { path } of walk(data, 'agents', { skip: (_, path) => path.split('/').length > 4 }).entries)
      if (path.split('/').length === 4 && isOld(join(data, path))) removeTree(join(data, path));
    for (const { path, branch } of this.#order.code ? (await locate(repository)).ours : [])
      if (isOld(path)) await removeWorktree(repository, path).then(() => deleteBranch(repository, branch));
  }
}
