// Kernel file locks: the kernel frees one when its holder dies, and nothing can steal one from a sleeping holder.
// aweek never deletes a lock file, since a second holder could then get in.
import { closeSync, fstatSync, openSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import * as native from 'fs-native-extensions';
import { SECOND } from '../core/time/instant.ts';
import { makeFolderIn } from '../files/folders.ts';
import { exists } from '../files/text-file.ts';
import { holderOf } from '../process/lock-holder.ts';
import { heldUp } from './lock-holder.ts';

const MAX_PAUSE_MS = 20;
/** How often a waiter looks at who holds the lock. It gives up at the first look if that process is stopped. */
const LOOK_EVERY_MS = 3 * SECOND;
const RENEW_EVERY_MS = SECOND;

export interface Lock {
  release(): void;
}

/** Makes the locks' folder, but nothing above it: a project that has moved must not reappear. */
function take(file: string): number | undefined {
  const folder = dirname(file);
  if (!exists(folder)) makeFolderIn(dirname(folder), basename(folder));
  const fd = openSync(file, 'a', 0o600);
  if (native.tryLock(fd)) return fd;
  closeSync(fd);
  return undefined;
}

export function tryLock(file: string): Lock | undefined {
  let fd = take(file);
  if (fd === undefined) return undefined;
  // Someone else may delete the file, as `find -name '*.lock' -delete` does. A long hold then takes it again.
  const renewal = setInterval(() => {
    if (fd === undefined || fstatSync(fd).nlink > 0) return;
    try {
      const renewed = take(file);
      if (renewed === undefined) return;
      closeSync(fd);
      fd = renewed;
    } catch {
      // The whole data folder is gone, so there is nothing to guard until it is back.
    }
  }, RENEW_EVERY_MS).unref();
  return {
    release() {
      clearInterval(renewal);
      if (fd !== undefined) closeSync(fd);
      fd = undefined;
    },
  };
}

/** Yields how long to pause before each further try. Only time under one and the same holder counts against `patienceSec`. */
function* tries(file: string, patienceSec: number): Generator<number, Lock> {
  let lookedAt = performance.now();
  let last: { pid?: number; looks: number } = { looks: 0 };
  for (let pauseMs = 1; ; pauseMs = Math.min(pauseMs * 1.2, MAX_PAUSE_MS)) {
    const lock = tryLock(file);
    if (lock) return lock;
    if (performance.now() - lookedAt >= LOOK_EVERY_MS) {
      const holder = holderOf(file);
      last = { pid: holder?.pid, looks: holder?.pid === last.pid ? last.looks + 1 : 1 };
      if (holder?.isStopped || last.looks * LOOK_EVERY_MS >= patienceSec * SECOND) throw heldUp(file, holder);
      lookedAt = performance.now();
    }
    yield pauseMs;
  }
}

/** Blocks the thread, so it suits only locks that are held for moments. Throws `ELOCKED` rather than wait for ever. */
export function lockSync(file: string, patienceSec = 20): Lock {
  const waiting = tries(file, patienceSec);
  for (let next = waiting.next(); ; next = waiting.next()) {
    if (next.done) return next.value;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, next.value);
  }
}

/** Has `work` done as soon as the lock is taken, with nothing else of this process in between. `work` releases it. */
export async function whenLocked<Result>(
  file: string,
  work: (lock: Lock) => Result,
  patienceSec = 60,
): Promise<Result> {
  const waiting = tries(file, patienceSec);
  for (let next = waiting.next(); ; next = waiting.next()) {
    if (next.done) return work(next.value);
    await pause(next.value);
  }
}

/** Rejects with `ELOCKED` rather than wait for ever. */
export function waitForLock(file: string, patienceSec?: number): Promise<Lock> {
  return whenLocked(file, (lock) => lock, patienceSec);
}

/** Looking creates no lock file. */
export function isLocked(file: string): boolean {
  if (!exists(file)) return false;
  const lock = tryLock(file);
  lock?.release();
  return lock === undefined;
}
