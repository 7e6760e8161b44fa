// Root may delete and read anything, which hides what users meet. Tests that run as root use this to be nobody.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { packageRoot } from '../../src/process/installation.ts';
import { refreshCopy } from '../../src/service/copy.ts';
import { currentCopy } from '../../src/service/places.ts';
import type { Sandbox } from './sandbox.ts';

export const IS_ROOT = process.getuid() === 0;
const NOBODY = { uid: 65_534, gid: 65_534 };

/** Returns `box.cli` for an ordinary user. It runs copies, since the checkout may be in a folder that only root can open. */
export async function asOrdinaryUser(box: Sandbox): Promise<Sandbox['cli']> {
  if (!IS_ROOT) return box.cli;
  function copied(file: string, name: string): string {
    copyFileSync(file, join(box.root, name));
    return join(box.root, name);
  }
  const installation = { HOME: join(box.root, 'installation') };
  await refreshCopy(packageRoot, installation);
  const script = join(realpathSync(currentCopy(installation)), 'dist/bin/aweek.js');
  const node = spawnSync(process.execPath, ['--version'], NOBODY).error
    ? copied(process.execPath, 'node')
    : process.execPath;
  const standIn = copied(join(import.meta.dirname, 'stand-in.mjs'), 'stand-in.mjs');
  writeFileSync(join(box.home, 'bin/stand-in/claude'), `#!/bin/sh\nexec '${node}' '${standIn}' "$@"\n`);

  return async (args, more = {}) => {
    // The test itself writes as root. A folder named `roots` stays root's.
    const handOver = ['-name', 'roots', '-prune', '-o', '-uid', '0', '-exec', 'chown', '-h', '65534:65534', '{}', '+'];
    spawnSync('find', [box.root, ...handOver]);
    const child = spawn(node, [script, ...args], { ...NOBODY, cwd: box.dir, env: { ...box.env, ...more.env } });
    child.stdin.end();
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    return { code, stdout, stderr };
  };
}
