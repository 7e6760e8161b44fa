// Lines in a repository's `info/exclude` that last as long as the sandbox that wrote them.
import { closeSync, constants, ftruncateSync, mkdirSync, openSync, readFileSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { tryLock } from 'fs-native-extensions';
import { statsOf } from '../../files/walk.ts';
import { identify } from '../processes.ts';

const BLOCK = /\n# aweek's sandbox (\S+), while process (\d+) \((.*)\) lives\n(?:\/.*\n)*?# end\n/g;
const LOCK_TIMEOUT_MS = 5000;

/** Replaces the sandbox's own block, and drops those of processes that have died. The owner's bytes stay as they are. */
export function setExcluded(file: string, id: string, paths: readonly string[]): void {
  if (!statsOf(paths.length > 0 ? dirname(dirname(file)) : file)) return;
  mkdirSync(dirname(file), { recursive: true });
  const fd = openSync(file, constants.O_RDWR | constants.O_CREAT);
  try {
    for (const began = performance.now(); !tryLock(fd); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2))
      if (performance.now() - began > LOCK_TIMEOUT_MS) throw new Error(`Another process keeps ${file} locked.`);
    const before = readFileSync(fd, 'latin1');
    const own = Buffer.from(blockFor(id, paths)).toString('latin1');
    const kept = before.replace(BLOCK, (block, owner: string, pid: string, started: string) =>
      (owner === id ? block === own : identify(Number(pid))?.started === started) ? block : '',
    );
    const after = kept.includes(own) ? kept : kept + own;
    if (after === before) return;
    writeSync(fd, after, 0, 'latin1');
    ftruncateSync(fd, after.length);
  } finally {
    closeSync(fd);
  }
}

function blockFor(id: string, paths: readonly string[]): string {
  if (paths.length === 0) return '';
  const lines = paths.map((path) => `/${path.replace(/[\\*?[]/g, '\\$&').replaceAll('\n', '?')}\n`);
  const heading = `# aweek's sandbox ${id}, while process ${process.pid} (${identify(process.pid)?.started}) lives`;
  return `\n${heading}\n${lines.join('')}# end\n`;
}
