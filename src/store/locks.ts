// Kernel file locks: the kernel frees one when its holder dies, and nothing can steal one from a sleeping holder.
// A lock file is never deleted, since a second holder could then get in.
import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import * as native from 'fs-native-extensions';

export interface Lock {
  release(): void;
}

function open(file: string): Lock & { fd: number } {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const fd = openSync(file, 'a', 0o600);
  let held = true;
  return {
    fd,
    release() {
      if (held) closeSync(fd);
      held = false;
    },
  };
}

export function tryLock(file: string): Lock | undefined {
  const lock = open(file);
  if (native.tryLock(lock.fd)) return lock;
  lock.release();
  return undefined;
}

/** Blocks the thread, so it suits only locks that are held for moments. */
export function lockSync(file: string): Lock {
  const lock = open(file);
  native.waitForLockSync(lock.fd);
  return lock;
}

export async function waitForLock(file: string): Promise<Lock> {
  const lock = open(file);
  await native.waitForLock(lock.fd);
  return lock;
}

/** Looking creates no lock file. */
export function isLocked(file: string): boolean {
  if (!existsSync(file)) return false;
  const lock = tryLock(file);
  lock?.release();
  return lock === undefined;
}
