// A starter is a team's folder. aweek's own lie under templates/, and any other folder or git address will do.
import { basename, join } from 'node:path';
import { AweekError, invalidInput } from '../../core/errors.ts';
import { addressFrom } from '../../core/team/address.ts';
import { fileNameOf, ownerOf } from '../../core/team/team.ts';
import { clip, oneLine } from '../../core/text/text.ts';
import { didYouMean } from '../../core/validate.ts';
import { exists } from '../../files/text-file.ts';
import { packageRoot } from '../../process/installation.ts';
import type { Context } from '../operation.ts';
import { readFolder } from '../team/folder.ts';
import { README_PATH } from '../team/layout.ts';
import type { TeamAgent, WholeTeam } from '../team/schemas.ts';
import { readSource, type Source, sourceOf } from '../team/source.ts';

export const NAMES = ['caretaker', 'maintainer', 'newsroom', 'researcher', 'writer'];
const FULL_NAMES = new Map([
  ['repository-caretaker', 'caretaker'],
  ['content-writer', 'writer'],
]);

export interface Starter {
  name: string;
  description: string;
  source: Source;
  /** Its first agent. */
  lead: TeamAgent;
  /** One of aweek's own, with one agent that only reads. Only its routines need the owner's yes. */
  isModest: boolean;
}

function starterOf(source: Source, name: string, isOwn: boolean): Starter {
  const [lead, ...others] = source.team.agents.values();
  if (!lead) throw invalidInput(`${source.label} holds no agent.`, 'For its settings, use `aweek apply`.');
  const intro = source.texts
    .get(README_PATH)
    ?.split(/\n\s*\n/)
    .find((part) => /^\p{L}/u.test(part));
  const description = others.length > 0 && intro ? clip(oneLine(intro), 500) : (lead.description ?? '');
  return { name, description, source, lead, isModest: isOwn && others.length === 0 && lead.access === 'read' };
}

export function ownStarter(name: string): Starter {
  return starterOf(sourceOf(readFolder(join(packageRoot, 'templates', name), name), name), name, true);
}

/** A starter's name comes before a folder of that name, which `./writer` reaches. */
export async function readStarter(typed: string, context: Pick<Context, 'env' | 'brought'>): Promise<Starter> {
  const given = typed.trim().toLowerCase().replace(/\s+/g, '-');
  const name = NAMES.find((each) => each === given || each === FULL_NAMES.get(given));
  if (name) return ownStarter(name);
  if (!context.brought?.source && !addressFrom(typed) && !typed.includes('/') && !exists(typed))
    throw new AweekError(
      'EUNKNOWN_TEMPLATE',
      `There is no template "${typed}".${didYouMean(given, NAMES)}`,
      `Choose from ${NAMES.join(', ')}, or give a folder or a git address.`,
    );
  const source = await readSource(typed, context);
  return starterOf(source, basename(source.label), false);
}

/** `slug` names a lone agent, and goes before the names of several. They go on naming each other. */
export function renamed({ agents, routines }: WholeTeam, slug: string | undefined): WholeTeam {
  const agentName = (old: string): string =>
    !slug || !agents.has(old) ? old : agents.size > 1 ? `${slug}-${old}` : slug;
  const routineName = (old: string): string => `${agentName(ownerOf(old))}/${fileNameOf(old)}`;
  const reviewerOf = ({ reviewer }: { reviewer?: string }): string | undefined => reviewer && agentName(reviewer);
  return {
    agents: new Map(
      [...agents].map(([old, agent]) => [
        agentName(old),
        { ...agent, reviewer: reviewerOf(agent), trusts: agent.trusts?.map(agentName) },
      ]),
    ),
    routines: new Map(
      [...routines].map(([old, routine]) => [
        routineName(old),
        { ...routine, reviewer: reviewerOf(routine), after: routine.after?.map(routineName) },
      ]),
    ),
  };
}
