// Carrying commits across a link, as a bundle of what the other end lacks.
import { AweekError } from '../../core/errors.ts';
import { randomSuffix } from '../../files/ids.ts';
import type { Checkout } from '../../git/commits.ts';
import { addressOf } from '../../store/links.ts';
import { knownAmong, landmarksOf, pack, unpack } from './commits.ts';
import type { Server } from './connection.ts';
import { scratchPath } from './scratch.ts';
import { download, upload } from './transfer.ts';

/** A link to the wrong folder must not pour one repository into another. */
function unrelated({ link }: Server, { projectDir }: Checkout): AweekError {
  return new AweekError(
    'EOTHER_REPOSITORY',
    `${projectDir} and ${addressOf(link)} have no commit in common.`,
    'Make both folders clones of one repository. If one is shallow, run `git fetch --unshallow` in it.',
  );
}

/** `isNew` is for a repository that has no commit yet. */
export async function sendCommits(server: Server, checkout: Checkout, tips: string[], isNew = false): Promise<void> {
  const known = await server.ask('knownCommits', { commits: await landmarksOf(checkout, tips) });
  if (known.length === 0 && !isNew) throw unrelated(server, checkout);
  const bundle = scratchPath(randomSuffix());
  if (await pack(checkout, tips, known, bundle)) await server.ask('unpack', { file: await upload(server, bundle) });
}

export async function fetchCommits(server: Server, checkout: Checkout, tips: string[]): Promise<void> {
  const known = await knownAmong(checkout, await server.ask('landmarks', { tips }));
  if (known.length === 0) throw unrelated(server, checkout);
  const name = randomSuffix();
  if (!(await server.ask('pack', { tips, known, name }))) return;
  await download(server, name, scratchPath(name));
  await unpack(checkout, scratchPath(name));
}
