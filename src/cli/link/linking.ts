// Making, showing and removing a link.
import { AweekError, describeError, invalidInput } from '../../core/errors.ts';
import { plural, shellQuote } from '../../core/text/text.ts';
import { statFile } from '../../files/text-file.ts';
import { installedJob } from '../../service/installed.ts';
import { refuseIfReadOnly } from '../../skills/registry.ts';
import { Files } from '../../store/files.ts';
import { addressOf, type FoundLink, findLink, folderIdOf, type Link } from '../../store/links.ts';
import { findProjectDir } from '../../store/project.ts';
import { agentSlugs } from '../../store/records/agents.ts';
import type { Session } from '../session.ts';
import type { Lines } from '../terminal.ts';
import { nextStep, paragraph } from '../views/prose.ts';
import { connectToProject } from './connection.ts';
import { GREETING } from './protocol.ts';
import { forgetLink, saveLink } from './record.ts';
import type { Team } from './server/arrival.ts';
import { settleMove } from './settle.ts';
import { parseTarget } from './target.ts';

async function currentLink(cli: Session): Promise<FoundLink | undefined> {
  const found = findLink(cli.options.projectDir, process.env);
  return found?.move ? settleMove(found) : found;
}

export async function requireLink(cli: Session): Promise<FoundLink> {
  const link = await currentLink(cli);
  if (link) return link;
  throw new AweekError('ENOT_LINKED', 'This folder is not linked.', 'Run `aweek link user@server:path` first.');
}

/** The link that the owner asks for. It is not stored yet. */
export async function wantedLink(cli: Session, target: string, command = 'aweek'): Promise<Link> {
  refuseIfReadOnly(process.env, '`aweek link`');
  const place = parseTarget(target);
  if (!command.trim() || /\p{Cc}/u.test(command))
    throw invalidInput('--command must be one line.', 'Give what starts aweek there, such as ~/.local/bin/aweek.');
  const dir = (await currentLink(cli))?.dir ?? findProjectDir(cli.options.projectDir, process.cwd());
  if (!statFile(dir)?.isDirectory())
    throw new AweekError('ENO_FOLDER', `There is no folder ${dir}.`, 'Create it, or check --project-dir.');
  return { dir, folderId: folderIdOf(dir), ...place, command };
}

export const viewOf = (link: Link): { linked: true; target: string; dir: string; command: string } => ({
  linked: true,
  target: addressOf(link),
  dir: link.dir,
  command: link.command,
});

function teamLines({ isSetUp, agents, hasHeartbeat }: Team): Lines {
  if (!isSetUp) return ['No project is set up there yet.', nextStep('aweek setup')];
  const has = `It has aweek ${GREETING.version}, ${plural(agents.length, 'agent')} and ${hasHeartbeat ? 'a' : 'no'} heartbeat.`;
  return [has, !hasHeartbeat && nextStep('aweek service install')];
}

/** A link hides the folder's own project, whose team would go on working unseen. */
function refuseOwnTeam(link: Link): void {
  const hasJob = installedJob(link.dir, 'heartbeat') ?? installedJob(link.dir, 'serve');
  if (agentSlugs(new Files(link.dir)).length === 0 && !hasJob) return;
  throw new AweekError(
    'EHAS_TEAM',
    `${link.dir} has a team or a heartbeat of its own.`,
    `Take it along with \`aweek link ${shellQuote(addressOf(link))} --move\`, or remove it with \`aweek teardown all\`.`,
  );
}

export async function makeLink(cli: Session, wanted: Link): Promise<void> {
  refuseOwnTeam(wanted);
  const server = await connectToProject(wanted);
  const team = await server.ask('team', { from: wanted });
  const earlier = findLink(wanted.dir, process.env);
  const link = saveLink({ ...wanted, path: server.place.dir });
  if (earlier && earlier.file !== link.file) forgetLink(earlier);
  cli.show({ ...viewOf(link), team }, ({ target }) => [`Linked to ${target}`, teamLines(team)]);
}

export async function showLink(cli: Session): Promise<void> {
  const link = await currentLink(cli);
  if (!link) return cli.show({ linked: false }, () => 'This folder is not linked to a server.');
  const heading = ({ dir, target }: { dir: string; target: string }): string => `${dir} is linked to ${target}`;
  try {
    const team = await (await connectToProject(link)).ask('team', { from: link });
    cli.show({ ...viewOf(link), team }, (shown) => [heading(shown), teamLines(team)]);
  } catch (error) {
    process.exitCode = 1;
    cli.show({ ...viewOf(link), problem: describeError(error) }, (shown) => [
      heading(shown),
      paragraph(shown.problem.message),
      paragraph(shown.problem.hint),
    ]);
  }
}

/** It needs no server, which may be gone for good. */
export async function removeLink(cli: Session): Promise<void> {
  refuseIfReadOnly(process.env, '`aweek link`');
  const found = findLink(cli.options.projectDir, process.env);
  if (!found) return cli.show({ linked: false }, () => 'This folder is not linked to a server.');
  const link = !found.move
    ? found
    : await settleMove(found).catch(async (error: unknown) => {
        if (describeError(error).code !== 'EMOVE_UNSETTLED') throw error;
        await cli.confirm(
          `This lets the team here work again. If ${found.host} has taken over, both will run its tasks.`,
        );
        return found;
      });
  if (link) forgetLink(link);
  cli.show({ linked: false, was: addressOf(found) }, ({ was }) => [
    `Removed the link to ${was}`,
    'Nothing was changed there.',
  ]);
}
