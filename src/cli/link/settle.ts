// How a move ends, even one that was cut short: on exactly one side. Until that is known, nothing runs here.
import { renameSync } from 'node:fs';
import { AweekError, messageOf } from '../../core/errors.ts';
import { exists } from '../../files/text-file.ts';
import { removeJob } from '../../service/install.ts';
import { thisHost } from '../../service/this-machine.ts';
import { backupsOf, leaveBackups } from '../../skills/setup/backups-left.ts';
import { addressOf, type FoundLink, findLink, type Link, linkFile } from '../../store/links.ts';
import { tryLock } from '../../store/locks.ts';
import { Project } from '../../store/project.ts';
import { connect, type Server } from './connection.ts';
import { forgetLink, makeLinksFolder, saveLink } from './record.ts';

/** Only one process moves or settles a project. The lock is the kernel's, so a killed move frees it. */
export async function holdMove<Result>(link: Link, work: () => Promise<Result>): Promise<Result> {
  makeLinksFolder(link);
  const lock = tryLock(`${linkFile(process.env, link.dir)}.lock`);
  if (!lock)
    throw new AweekError('EMOVING', `The team is being moved to ${addressOf(link)}.`, 'Wait until it is there.');
  return work().finally(() => lock.release());
}

/** True if the server has taken over. Otherwise it drops its copy, and refuses that move from then on. */
export async function askWhoHasIt(link: Link, open?: Server): Promise<boolean> {
  try {
    const server = open && !open.peer.hasEnded ? open : await connect(link);
    return await server.ask('settle', { id: link.move?.id ?? '' });
  } catch (error) {
    throw new AweekError(
      'EMOVE_UNSETTLED',
      `The move to ${addressOf(link)} was cut short, and only the server knows whether it has taken over. So the team here is held. ${messageOf(error)}`,
      'The next heartbeat or command that reaches the server settles it. If the server is gone for good, run `aweek link --remove`.',
    );
  }
}

/** Ends the project here. Its data is set aside and not deleted, since a backup leaves out what is too large. */
export async function retire(link: Link): Promise<{ link: FoundLink; keptAt?: string }> {
  const [project, { env }] = [new Project(link.dir), process];
  for (const kind of ['heartbeat', 'serve'] as const) await removeJob(kind, link.dir, thisHost(env));
  await leaveBackups(project, env, backupsOf(project, env));
  const keptAt = exists(project.dataDir) ? `${project.dataDir}-moved-${Date.now()}` : undefined;
  if (keptAt) project.transact(() => renameSync(project.dataDir, keptAt));
  return { link: saveLink({ ...link, move: undefined }), keptAt };
}

/** Gives the link if the team is on the server, and nothing if it is here. */
export function settleMove(found: FoundLink): Promise<FoundLink | undefined> {
  return holdMove(found, async () => {
    const link = findLink(found.dir, process.env);
    if (!link?.move) return link;
    const hasMoved = link.move.stage === 'switching' && (await askWhoHasIt(link));
    const settled = hasMoved ? (await retire(link)).link : undefined;
    if (settled?.file !== link.file) forgetLink(link);
    return settled;
  });
}
