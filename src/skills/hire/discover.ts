import { AweekError, FileError } from '../../core/errors.ts';
import { didYouMean } from '../../core/validate.ts';
import { agentSlugs, type Issue, mapAgents } from '../../store/records/agents.ts';
import { discoverIdentityFiles, findIdentityFile } from '../../subagents/discovery.ts';
import { type IdentityFile, readIdentity, type Search } from '../../subagents/identity-file.ts';
import { pluginAgents } from '../../subagents/plugin-agents.ts';
import type { Brought } from '../brought.ts';
import type { Context } from '../operation.ts';
import { searchFor } from './hiring.ts';

/** `hiredAs` is the slug of the agent that has this file, where that is not the slug listed. */
type Found = IdentityFile & { description: string; hired: boolean; hiredAs?: string };

const NO_SLUG = 'its name has no Latin letter or digit to make a slug of, or is that of another subagent. Rename it.';

/** The subagents that a linked checkout has and this machine lacks. */
export function onlyOnLaptop(context: Context): NonNullable<Brought['subagents']> {
  return context.brought?.subagents?.filter(({ slug }) => !findIdentityFile(searchFor(context), slug)) ?? [];
}

export function discover(context: Context): { subagents: Found[]; issues: Issue[] } {
  const issues: Issue[] = [];
  function reporting<Item>(read: () => Item[]): Item[] {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      issues.push({ file: error.file, message: error.message });
      return [];
    }
  }
  const search = searchFor(context);
  const team = agentSlugs(context.project);
  const isIgnored = (slug: string): boolean =>
    context.config.ignoredSubagentPrefixes.some((prefix) => slug.startsWith(prefix));
  const own = discoverIdentityFiles(search);
  const files = [...own, ...reporting(() => pluginAgents(search, ({ isEnabled }) => isEnabled))].filter(
    // The owner's own file takes the place of a plugin's.
    ({ slug, plugin }) => !plugin || !own.some((file) => file.slug === slug),
  );
  const { results: unlisted } = mapAgents(context.project, ({ slug, runner }) =>
    files.some((file) => file.slug === slug) ? undefined : findIdentityFile(searchFor(context, runner), slug),
  );
  const subagents = files.flatMap((file) =>
    reporting((): Found[] => {
      const hiredAs = team.includes(file.slug) ? undefined : unlisted.find((each) => each?.path === file.path)?.slug;
      const hired = team.includes(file.slug) || hiredAs !== undefined;
      if (!hired && isIgnored(file.slug)) return [];
      if (!file.slug || files.find(({ slug }) => slug === file.slug) !== file) throw new FileError(file.path, NO_SLUG);
      return [{ ...file, description: readIdentity(file).description, hired, ...(hiredAs && { hiredAs }) }];
    }),
  );
  for (const { text: _, ...file } of onlyOnLaptop(context))
    if (!team.includes(file.slug) && !isIgnored(file.slug)) subagents.push({ ...file, hired: false });
  return { subagents: subagents.sort((a, b) => (a.slug < b.slug ? -1 : 1)), issues };
}

export function fileToAdopt(search: Search, slug: string, subagents: readonly Found[]): IdentityFile {
  const file = findIdentityFile(search, slug);
  if (file) return file;
  const known = subagents.map((each) => each.slug);
  throw new AweekError(
    'ENO_IDENTITY',
    `There is no subagent "${slug}".${didYouMean(slug, known)}`,
    'See who there is with `aweek exec hire discover`.',
  );
}
