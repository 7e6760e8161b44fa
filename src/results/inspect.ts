// What the owner must be told of a change: that it touches its own check, or holds a secret.
import { join, relative } from 'node:path';
import { checkFilesAmong } from '../core/result/check-files.ts';
import type { Change } from '../core/result/result.ts';
import { formsOf, type Mask, maskOf } from '../core/secrets/mask.ts';
import { secretsToMask } from '../core/secrets/rule.ts';
import type { Task } from '../core/task/task.ts';
import { valuesInEnvFile } from '../core/text/env-file.ts';
import type { Environment } from '../files/environment.ts';
import { MEBIBYTE, readBytes } from '../files/text-file.ts';
import { walk } from '../files/walk.ts';
import { fileAt, gitIn } from '../git/commits.ts';
import { filesBetween, linesAdded } from '../git/diffs.ts';
import { unlessRefused } from '../git/git.ts';
import type { Repository } from '../git/locate.ts';
import { parseObject } from '../process/output.ts';
import type { Files } from '../store/files.ts';
import { readSecrets } from '../store/secrets.ts';

const MAX_NAMED = 10;
/** Templates such as .env.example hold no real values. */
const ENV_FILE = /(^|\/)\.env(?!.*\.(example|sample|template|dist)$)(\.[\w.-]+)?$/;
const KEY = /-----BEGIN [A-Z ]*PRIVATE KEY|\bA[KS]IA[A-Z\d]{16}\b/;

const secretsInEnvFile = (text: string): string[] => valuesInEnvFile(text).flatMap(secretsToMask);

/** Masks the project's own `.env` files too, since `.worktreeinclude` hands those to an agent. */
export function maskForChanges(files: Files, env: Environment): Mask {
  const { forms, publicValues = [] } = readSecrets(files, env);
  const { entries } = walk(files.dir, '', { skip: (name, path) => name !== path || !ENV_FILE.test(name) });
  const readable = entries.filter(
    ({ stats }) => stats.isFile() && stats.size <= MEBIBYTE && (stats.mode & 0o400) !== 0,
  );
  const own = readable.flatMap(({ path }) =>
    secretsInEnvFile(String(readBytes(join(files.dir, path), MEBIBYTE) ?? '')),
  );
  return maskOf({ forms: [...forms, ...formsOf(own)].sort((a, b) => b.length - a.length), publicValues });
}

export async function inspectChange(
  repository: Repository,
  { verify }: Pick<Task, 'verify'>,
  { fork, head }: { fork: string; head: string },
  mask: Mask,
): Promise<Pick<Change, 'touchesCheck' | 'secretsIn'>> {
  const few = (paths: string[]): string[] | undefined =>
    paths.length > 0 ? mask(paths.slice(0, MAX_NAMED)) : undefined;
  const added = await unlessRefused(linesAdded(repository, fork, head));
  const holdsSecret = (path: string, text: string): boolean =>
    mask(text) !== text || KEY.test(text) || (ENV_FILE.test(path) && secretsInEnvFile(text).length > 0);
  const secretsIn = added
    ? [...added].flatMap(([path, lines]) => (holdsSecret(path, lines.join('\n')) ? path : []))
    : ['(it is too large to search, so this is assumed)'];
  const touchesCheck = verify?.command ? await touchedCheck(repository, fork, head, verify.command) : [];
  return { secretsIn: few(secretsIn), touchesCheck: few(touchesCheck) };
}

async function touchedCheck(repository: Repository, fork: string, head: string, command: string): Promise<string[]> {
  const inside = await gitIn(repository, 'rev-parse', '--show-prefix');
  const scriptsAt = async (commit: string): Promise<Record<string, unknown>> => {
    const manifest = (await fileAt(repository, commit, `${inside}package.json`)) ?? '';
    return parseObject<{ scripts?: Record<string, unknown> }>(manifest.trimStart())?.scripts ?? {};
  };
  const touched = (await filesBetween(repository, fork, head)).map((file) => ({
    ...file,
    path: relative(`/${inside}`, `/${file.path}`),
  }));
  return checkFilesAmong(touched, command, { before: await scriptsAt(fork), after: await scriptsAt(head) });
}
