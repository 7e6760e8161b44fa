// Reading a team from a folder or a git address.
import { resolve } from 'node:path';
import { invalidInput } from '../../core/errors.ts';
import { addressFrom, withoutLogin } from '../../core/team/address.ts';
import { exists, refuseNul, statFile } from '../../files/text-file.ts';
import type { Context } from '../operation.ts';
import { readFolder } from './folder.ts';
import { teamOf } from './layout.ts';
import type { Contents } from './listing.ts';
import type { WholeTeam } from './schemas.ts';

export interface Source extends Contents {
  /** As messages name it. */
  label: string;
  team: WholeTeam;
}

export function sourceOf(contents: Contents, label: string): Source {
  for (const [path, text] of contents.texts) refuseNul(text, `${label}/${path}`);
  const team = teamOf(contents.texts, label);
  if (team.agents.size > 0 || team.settings) return { ...contents, label, team };
  throw invalidInput(
    `${label} holds no team: there is no agents/NAME/agent.md and no settings.yaml.`,
    'Name the folder that `aweek export` wrote. For one inside a repository, end the address with #folder.',
  );
}

export async function readSource(typed: string, { env, brought }: Pick<Context, 'env' | 'brought'>): Promise<Source> {
  if (brought?.source)
    return sourceOf({ ...brought.source, texts: new Map(brought.source.texts) }, brought.source.label);
  const label = withoutLogin(typed).replace(/(?<=.)\/+$/, '');
  const dir = resolve(typed);
  const isBareRepository = exists(`${dir}/HEAD`) && exists(`${dir}/objects`);
  const address = addressFrom(typed) ?? (isBareRepository ? { url: `file://${dir}`, folder: '' } : undefined);
  if (address) return sourceOf(await (await import('./repository.ts')).readRepository(address, label, env), label);
  if (!exists(dir) || !statFile(dir)?.isDirectory())
    throw invalidInput(
      `There is no folder ${dir}.`,
      "Name a team's folder, or a git address such as https://host/team.git.",
    );
  return sourceOf(readFolder(dir, label), label);
}
