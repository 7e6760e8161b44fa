// OpenCode 1.x takes over a second to print its version, so the answer is kept until its program changes.
import { closeSync, mkdirSync, openSync, readFileSync, readSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { cacheHome } from '../../files/home.ts';
import { parseObject } from '../../process/output.ts';
import type { TurnRequest } from '../runner.ts';
import { versionOf } from '../version.ts';

export async function rememberedVersion(program: string, { env, folder }: TurnRequest): Promise<string | undefined> {
  const stamp = stampOf(program);
  if (!stamp) return versionOf(program, env, folder);
  const file = join(cacheHome(env), 'aweek/opencode-version.json');
  const known = orNothing(() => parseObject<{ stamp: string; version?: string }>(readFileSync(file, 'utf8')));
  if (known?.stamp === stamp && known.version) return known.version;
  const version = await versionOf(program, env, folder);
  orNothing(() => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, JSON.stringify({ stamp, version }));
  });
  return version;
}

/** Undefined for a script or a version manager's shim, which stays the same when OpenCode is upgraded. */
function stampOf(program: string): string | undefined {
  const path = realpathSync(program);
  if (!basename(path).startsWith('opencode') || orNothing(() => isScript(path)) !== false) return undefined;
  const { size, ctimeMs } = statSync(path);
  return `${path}:${size}:${ctimeMs}`;
}

function isScript(path: string): boolean {
  const [start, file] = [Buffer.alloc(2), openSync(path, 'r')];
  readSync(file, start);
  closeSync(file);
  return start.toString() === '#!';
}

/** Losing the cache costs only time. */
function orNothing<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
