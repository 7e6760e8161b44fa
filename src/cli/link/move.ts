// `aweek link --move`. The team stands still here from the first step, and the server starts it only in the last.
import { AweekError, describeError, invalidInput } from '../../core/errors.ts';
import { plural } from '../../core/text/text.ts';
import { randomSuffix } from '../../files/ids.ts';
import { stopEverything } from '../../heartbeat/stop.ts';
import { isWatched, wake } from '../../heartbeat/wake.ts';
import { installedJob } from '../../service/installed.ts';
import type { Warning } from '../../service/job.ts';
import { call, type ResultOf } from '../../skills/registry.ts';
import { readConfig } from '../../store/config.ts';
import { ensureIdentity } from '../../store/identity.ts';
import { addressOf, type FoundLink, findLink, type Link } from '../../store/links.ts';
import { waitForLock } from '../../store/locks.ts';
import type { Project } from '../../store/project.ts';
import { agentSlugs, mapAgents } from '../../store/records/agents.ts';
import type { Session } from '../session.ts';
import { nextStep, paragraph } from '../views/prose.ts';
import { warningLines } from '../views/steps.ts';
import { connect, type Server } from './connection.ts';
import { viewOf } from './linking.ts';
import { moveRepository, repositoryToMove } from './move-repository.ts';
import { forgetLink, saveLink } from './record.ts';
import { clearScratch, scratchPath } from './scratch.ts';
import { askWhoHasIt, holdMove, retire } from './settle.ts';
import { upload } from './transfer.ts';

function consequenceOf(project: Project, link: Link, withHeartbeat: boolean): string {
  const team = plural(agentSlugs(project).length, 'agent');
  const heartbeat = withHeartbeat ? 'The heartbeat goes from here to there.' : 'The heartbeat here is removed.';
  return `This moves the team of ${team}, with its secrets and branches, to ${addressOf(link)}. Live runs are stopped, and go on there. ${heartbeat}`;
}

/** A tick that had begun before the move ends first. */
async function stopWork(project: Project): Promise<void> {
  const lock = await waitForLock(project.lockFile('heartbeat'));
  await stopEverything(project, process.env).finally(() => lock.release());
}

/** Settings that mean something else on another machine. */
function warningsForAgents(project: Project): Warning[] {
  const agents = mapAgents(project, (agent) => agent).results;
  const ofPaths = agents.flatMap(({ slug, readPaths = [] }) =>
    readPaths.map((path) => ({
      message: `${slug} may read ${path}, which now means that folder on the server.`,
      mend: `See its folders with \`aweek agent ${slug}\`.`,
    })),
  );
  const ofWorkers = {
    message: "The server is now `home` for the team's workers, and the database's address did not move.",
    mend: 'Run `aweek machines connect`.',
  };
  return agents.some(({ machines }) => machines?.some((name) => name !== 'home')) ? [...ofPaths, ofWorkers] : ofPaths;
}

async function copyTeam(server: Server, project: Project, id: string): Promise<Warning[]> {
  await stopWork(project);
  const ofRepository = await moveRepository(server, project);
  // The archive holds every secret, and a signal runs no exit handler.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, () => {
      clearScratch();
      process.kill(process.pid, signal);
    });
  }
  const wish = { file: scratchPath('team.bundle'), secrets: true };
  const archive = (await call('backup', 'create', wish, {}, () => project)) as ResultOf<'backup', 'create'>;
  const ofServer = await server.ask('receive', { id, file: await upload(server, archive.file) });
  return [...ofRepository, ...archive.warnings, ...warningsForAgents(project), ...ofServer];
}

/** Returns once the server has the team for good. If it rejects, the team is here, or the link is left unsettled. */
async function switchToServer(
  server: Server,
  project: Project,
  id: string,
  withHeartbeat: boolean,
): Promise<Warning[]> {
  const saveStage = (stage: 'copying' | 'switching'): FoundLink => saveLink({ ...server.link, move: { id, stage } });
  let link = saveStage('copying');
  const warnings: Warning[] = [];
  try {
    warnings.push(...(await copyTeam(server, project, id)));
    link = saveStage('switching');
    return [...warnings, ...(await server.ask('activate', { id, withHeartbeat }))];
  } catch (error) {
    const answer = askWhoHasIt(link, server);
    // Before the switch the team is here, whether or not the server can be told to drop its copy.
    if (await (link.move?.stage === 'switching' ? answer : answer.catch(() => false))) return warnings;
    forgetLink(link);
    const { code, message, hint } = describeError(error);
    const isLost = code === 'ELINK_LOST';
    const cause = isLost ? `The connection to ${link.host} was lost.` : message.replace(/ Nothing was run\.$/, '');
    const inContainer = 'To move without a heartbeat, and start that yourself, add --no-heartbeat.';
    const fix = isLost ? 'Try again.' : code === 'ENO_SCHEDULER' ? `Install cron there. ${inContainer}` : hint;
    throw new AweekError(isLost ? 'ELINK_UNREACHABLE' : code, `${cause} The team stays here, as it was.`, fix);
  }
}

async function startLoginService(server: Server): Promise<Warning[]> {
  try {
    const request = { module: 'setup', name: 'installLoginService', input: { confirmed: true } };
    return ((await server.ask('call', request)) as ResultOf<'setup', 'installLoginService'>).warnings;
  } catch (error) {
    const message = `The login service may not be installed on the server: ${describeError(error).message}`;
    return [{ message, mend: 'Run `aweek service install serve`.' }];
  }
}

export async function moveTeam(cli: Session, wanted: Link, withHeartbeat: boolean): Promise<void> {
  const earlier = findLink(wanted.dir, process.env);
  if (earlier)
    throw invalidInput(
      `This folder has no team to move: it is linked to ${addressOf(earlier)}.`,
      'To take that team elsewhere, run this on its server.',
    );
  const { project } = cli;
  readConfig(project);
  if (isWatched(project))
    throw new AweekError(
      'EWATCHED',
      '`aweek heartbeat --watch` runs for this project.',
      'Stop it, then move the team.',
    );
  const server = await connect(wanted);
  server.link = { ...wanted, path: server.place.dir };
  const arrival = {
    from: wanted,
    projectId: ensureIdentity(project, process.env),
    ...(await repositoryToMove(project)),
  };
  await server.ask('checkRoom', arrival);
  await cli.confirm(consequenceOf(project, server.link, withHeartbeat));

  const [id, hadLoginService] = [randomSuffix(), installedJob(project.dir, 'serve') !== undefined];
  const moved = await holdMove(server.link, async () => {
    // With this place in the queue taken, every further tick leaves at once.
    const place = await waitForLock(project.lockFile('next-heartbeat'));
    try {
      await server.ask('makeRoom', { ...arrival, id });
      const warnings = await cli.progress('Moving', () => switchToServer(server, project, id, withHeartbeat));
      return { warnings, ...(await retire(server.link)) };
    } finally {
      place.release();
    }
  }).catch(async (error: unknown) => {
    // What was stopped resumes now, and not at the next tick.
    if (describeError(error).code !== 'EMOVE_UNSETTLED') await wake(project, process.env);
    throw error;
  });

  const warnings = [...moved.warnings, ...(hadLoginService ? await startLoginService(server) : [])];
  cli.show({ ...viewOf(server.link), heartbeat: withHeartbeat, keptAt: moved.keptAt, warnings }, (shown) => [
    `The team now lives on ${shown.target}`,
    paragraph(
      withHeartbeat
        ? 'Its heartbeat runs there, and none runs here.'
        : 'It has no heartbeat. Keep `aweek heartbeat --watch` running there.',
    ),
    shown.keptAt && `Its old data, with its secrets, is kept in ${shown.keptAt}`,
    warningLines(shown.warnings),
    '',
    "Check that the agents' CLI is logged in there:",
    nextStep('aweek doctor'),
  ]);
}
