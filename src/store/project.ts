import { chmodSync, existsSync, mkdirSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { AweekError, codeOf, messageOf } from '../core/errors.ts';
import { exists } from '../files/text-file.ts';
import { commit, readUnfinished, recover } from './commit.ts';
import { Files, Transaction } from './files.ts';
import { type Lock, lockSync, whenLocked } from './locks.ts';
import { log } from './log.ts';
import { emptyTrash } from './trash.ts';

export class Project extends Files {
  /** Opening checks nothing and writes nothing; `readConfig` is what refuses a folder that is not a project. */
  constructor(dir: string) {
    super(dir);
    this.unfinished = readUnfinished(this.dataDir);
  }

  /** Makes the data folder, private to its owner and ignored by git. */
  create(): void {
    if (!existsSync(this.dir))
      throw new AweekError('ENO_FOLDER', `There is no folder ${this.dir}.`, 'Create it, or check --project-dir.');
    mkdirSync(this.dataDir, { recursive: true });
    chmodSync(this.dataDir, 0o700);
    if (!exists(this.path('.gitignore'))) this.transact((tx) => tx.writeText('.gitignore', '*\n'));
  }

  /**
   * Lock, read, validate, write: every change to the project goes through here. The writes land together or, when
   * `work` throws, not at all. `work` is synchronous and short, since every other writer waits for it. Do not nest.
   */
  transact<Result>(work: (tx: Transaction) => Result): Result {
    return this.#transactUnder(lockSync(this.#writeLockFile()), work);
  }

  /**
   * The same for what must not be given up, such as a run's spend. It waits for as long as the lock is held, and this
   * process's timers go on meanwhile. A holder that keeps it waiting is noted in the log.
   */
  async transactWhenFree<Result>(work: (tx: Transaction) => Result): Promise<Result> {
    for (let isNoted = false; ; isNoted = true) {
      try {
        return await whenLocked(this.#writeLockFile(), (lock) => this.#transactUnder(lock, work));
      } catch (error) {
        if (codeOf(error) !== 'ELOCKED') throw error;
        if (!isNoted) log(this, {}, `A run is waiting: ${messageOf(error)}`);
      }
    }
  }

  #writeLockFile(): string {
    if (!exists(this.dataDir)) throw notSetUp(this.dir);
    return this.lockFile('write');
  }

  #transactUnder<Result>(lock: Lock, work: (tx: Transaction) => Result): Result {
    try {
      recover(this.dataDir);
      this.unfinished = undefined;
      const tx = new Transaction(this.dir);
      const result = tx.readingOnce(() => work(tx));
      commit(this.dataDir, tx.changes());
      return result;
    } finally {
      this.seen?.files.clear();
      this.seen?.derived.clear();
      lock.release();
      emptyTrash();
    }
  }
}

export function notSetUp(dir: string): AweekError {
  return new AweekError(
    'ENOT_SET_UP',
    `There is no aweek project in ${dir}.`,
    'Run `aweek setup` there, or name the project with --project-dir.',
  );
}

/** The folder that was named; else the nearest one upward from `cwd` with `.aweek/`; else `cwd`. */
export function findProjectDir(named: string | undefined, cwd: string): string {
  let dir = resolve(cwd, named ?? '.');
  for (let candidate = dir; named === undefined; candidate = dirname(candidate)) {
    if (exists(join(candidate, '.aweek'))) {
      dir = candidate;
      break;
    }
    if (candidate === dirname(candidate)) break;
  }
  return existsSync(dir) ? realpathSync(dir) : dir;
}
