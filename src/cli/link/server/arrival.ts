// The server's side of a move. A team that has arrived has no heartbeat until `activate`, and `settle` says for good
// whether that came. A note outside the project remembers which move its data belongs to.
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hasAgents, vanishedFrom } from '../../../backup/losses.ts';
import { restore } from '../../../backup/restore.ts';
import { AweekError, invalidInput } from '../../../core/errors.ts';
import { plural } from '../../../core/text/text.ts';
import { digest } from '../../../files/ids.ts';
import { exists, listFolder } from '../../../files/text-file.ts';
import { backUp } from '../../../heartbeat/back-up.ts';
import { isWatched } from '../../../heartbeat/wake.ts';
import { RUNNERS } from '../../../runners/descriptions.ts';
import { inspectCli, whatToInstall } from '../../../runners/version.ts';
import { installedHeartbeat } from '../../../service/installed.ts';
import type { Warning } from '../../../service/job.ts';
import { createAweek } from '../../../skills/registry.ts';
import { tearDown } from '../../../skills/setup/teardown.ts';
import { replaceFile } from '../../../skills/team/identities.ts';
import { isSetUp, readConfig } from '../../../store/config.ts';
import { folderIdOf, type Link, refuseIfLinked } from '../../../store/links.ts';
import { waitForLock } from '../../../store/locks.ts';
import { Project } from '../../../store/project.ts';
import { agentSlugs } from '../../../store/records/agents.ts';
import { userFolder } from '../../../store/user-folder.ts';
import { isInUse, prefixOf } from './repository.ts';

export interface Team {
  isSetUp: boolean;
  agents: string[];
  hasHeartbeat: boolean;
}

type Origin = Pick<Link, 'dir' | 'folderId'>;

export interface Arrival {
  from: Origin;
  projectId: string;
  /** The project's folder inside its repository, if it has one. */
  prefix?: string;
}

interface Note {
  id: string;
  projectId: string;
  isActive?: true;
}

const LOCK_PATIENCE_SEC = 600;
const { env } = process;

const noteFile = (dir: string): string => join(userFolder(env), 'arrivals', `${digest(dir)}.json`);
const readNote = (dir: string): Note | undefined =>
  exists(noteFile(dir)) ? JSON.parse(readFileSync(noteFile(dir), 'utf8')) : undefined;
const writeNote = (dir: string, note: Note): void => replaceFile(noteFile(dir), JSON.stringify(note));

/** Runs the work under the folder's lock, since the process of a lost connection may still be at work. */
async function inTurn<Result>(dir: string, work: () => Promise<Result>): Promise<Result> {
  mkdirSync(dirname(noteFile(dir)), { recursive: true, mode: 0o700 });
  const lock = await waitForLock(`${noteFile(dir)}.lock`, LOCK_PATIENCE_SEC);
  return work().finally(() => lock.release());
}

export function team(dir: string, { from }: { from: Origin }): Team {
  if (dir === from.dir && folderIdOf(dir) === from.folderId)
    throw invalidInput(`${dir} on the server is this very folder.`, 'Name another machine, or another folder.');
  refuseIfLinked(dir, env);
  const project = new Project(dir);
  if (!isSetUp(project)) return { isSetUp: false, agents: [], hasHeartbeat: false };
  const hasHeartbeat = installedHeartbeat(dir) !== undefined || isWatched(project);
  return { isSetUp: true, agents: agentSlugs(project), hasHeartbeat };
}

async function checkRepository(dir: string, prefix: string): Promise<void> {
  const isEmpty = listFolder(dir).every((name) => name === '.aweek');
  const fits = exists(dir) && (await isInUse(dir)) ? (await prefixOf(dir)) === prefix : isEmpty && prefix === '';
  if (fits) return;
  throw new AweekError(
    'EOTHER_REPOSITORY',
    `${dir} on the server is not ${prefix ? `the folder ${prefix} of` : 'empty, and is not the top of'} a git repository.`,
    `Clone the repository there, and name ${prefix ? 'that folder in it' : 'the clone. Or name a new folder'}.`,
  );
}

/** Refuses unless the folder can take the team. It changes nothing. */
export async function checkRoom(dir: string, { from, projectId, prefix }: Arrival): Promise<void> {
  const { agents, hasHeartbeat } = team(dir, { from });
  const note = readNote(dir);
  const isLeftOver = note?.projectId === projectId && !note.isActive && !hasHeartbeat;
  const vanished = vanishedFrom(dir, env);
  if (!isLeftOver && (agents.length > 0 || (vanished && hasAgents(vanished.latest))))
    throw new AweekError(
      'EHAS_TEAM',
      `${dir} on the server ${agents.length > 0 ? `has a team already, of ${plural(agents.length, 'agent')}` : 'had a team, which has vanished'}. Nothing was changed.`,
      'Name another folder, or run `aweek teardown all` there first.',
    );
  if (hasHeartbeat && isWatched(new Project(dir)))
    throw new AweekError(
      'EWATCHED',
      '`aweek heartbeat --watch` runs on the server.',
      'Stop it until the team is there.',
    );
  if (prefix !== undefined) await checkRepository(dir, prefix);
}

/** Leaves the backups. An install that the scheduler refused leaves no job, and the scheduler may refuse to say so. */
async function clear(dir: string): Promise<void> {
  const hasHeartbeat = installedHeartbeat(dir) !== undefined;
  await tearDown('all', false, new Project(dir), env).catch((error: unknown) =>
    hasHeartbeat ? Promise.reject(error) : tearDown('data', false, new Project(dir), env),
  );
}

/** An empty project's heartbeat would start the team as soon as it arrived, so that goes too. */
export function makeRoom(dir: string, arrival: Arrival & { id: string }): Promise<void> {
  return inTurn(dir, async () => {
    await checkRoom(dir, arrival);
    mkdirSync(dir, { recursive: true });
    await clear(dir);
    writeNote(dir, { id: arrival.id, projectId: arrival.projectId });
  });
}

function requireNote(dir: string, id: string): Note {
  const note = readNote(dir);
  if (note?.id === id) return note;
  throw new AweekError('EMOVE_ENDED', 'This move was given up, or another has taken its place.', 'Try again.');
}

export function receive(dir: string, { id, file }: { id: string; file: string }): Promise<Warning[]> {
  return inTurn(dir, async () => {
    requireNote(dir, id);
    const project = new Project(dir);
    const { skipped } = await restore(project, env, { file, confirm: () => {} });
    await backUp(project, env);
    const { runner } = readConfig(project);
    const cli = await inspectCli(runner, env, dir);
    const unfit = cli ? cli.unfit : `${RUNNERS[runner].title} is not on its PATH.`;
    return [
      ...skipped.map((path) => ({ message: `${path} could not be written on the server.`, mend: 'Copy it yourself.' })),
      ...(unfit ? [{ message: `No task can run on the server yet. ${unfit}`, mend: whatToInstall(runner) }] : []),
    ];
  });
}

export function activate(
  dir: string,
  { id, withHeartbeat }: { id: string; withHeartbeat: boolean },
): Promise<Warning[]> {
  return inTurn(dir, async () => {
    const note = requireNote(dir, id);
    const { setup } = createAweek({ projectDir: dir });
    const warnings = withHeartbeat ? (await setup.installHeartbeat({ confirmed: true })).warnings : [];
    writeNote(dir, { ...note, isActive: true });
    return warnings;
  });
}

/** True if the team of that move works here. Otherwise its copy goes, and it can no longer be activated. */
export function settle(dir: string, { id }: { id: string }): Promise<boolean> {
  return inTurn(dir, async () => {
    const note = readNote(dir);
    if (note?.id !== id) return false;
    if (note.isActive || (exists(dir) && installedHeartbeat(dir))) {
      writeNote(dir, { ...note, isActive: true });
      return true;
    }
    if (exists(dir)) await clear(dir);
    rmSync(noteFile(dir));
    return false;
  });
}
