import { Type } from '@sinclair/typebox';
import { AweekError, FileError, invalidInput } from '../../core/errors.ts';
import { Prompt, Slug, Text } from '../../core/fields.ts';
import { didYouMean } from '../../core/validate.ts';
import { agentSlugs, type Issue } from '../../store/records/agents.ts';
import { discoverIdentityFiles, findIdentityFile, type IdentityFile, readIdentity } from '../../subagents/discovery.ts';
import { type Context, operation } from '../operation.ts';
import { enrol, hireAgent, hiringSettings, searchFor, slugForName } from './hiring.ts';
import { warningsOnHiring } from './web-search.ts';

type Found = IdentityFile & { description: string; hired: boolean };

function discover(context: Context): { subagents: Found[]; issues: Issue[] } {
  const hired = agentSlugs(context.project);
  const isPlugins = (slug: string): boolean =>
    context.config.ignoredSubagentPrefixes.some((prefix) => slug.startsWith(prefix));
  const subagents: Found[] = [];
  const issues: Issue[] = [];
  for (const file of discoverIdentityFiles(searchFor(context))) {
    if (isPlugins(file.slug) && !hired.includes(file.slug)) continue;
    try {
      if (!file.slug)
        throw new FileError(file.path, 'its name has no Latin letter or digit to make a slug of. Rename it.');
      subagents.push({ ...file, description: readIdentity(file).description, hired: hired.includes(file.slug) });
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      issues.push({ file: error.file, message: error.message });
    }
  }
  return { subagents: subagents.sort((a, b) => (a.slug < b.slug ? -1 : 1)), issues };
}

export const operations = {
  discover: operation({
    summary: "Lists the subagents in both hosts' project and user folders",
    effect: 'read',
    input: {},
    handler: (_, context) => discover(context),
  }),

  create: operation({
    summary: 'Hires a new agent. Where an identity file with its slug exists, that file is used as it is',
    effect: 'write',
    input: {
      name: Text(100),
      description: Text(2000),
      systemPrompt: Prompt,
      slug: Type.Optional(Slug),
      ...hiringSettings,
    },
    handler({ name, description, systemPrompt, slug = slugForName(name), ...chosen }, context) {
      const hired = context.project.transact((tx) =>
        hireAgent(tx, context, slug, { description, systemPrompt }, chosen),
      );
      return { ...hired, ...warningsOnHiring(context, [slug]) };
    },
  }),

  adopt: operation({
    summary: 'Hires subagents that exist: those named, or all that discovery lists. It skips who is hired',
    effect: 'write',
    input: {
      slugs: Type.Optional(Type.Array(Slug, { minItems: 1, maxItems: 1000 })),
      all: Type.Optional(Type.Boolean()),
      ...hiringSettings,
    },
    handler({ slugs, all, ...chosen }, context) {
      if (Boolean(slugs) === Boolean(all))
        throw invalidInput('Give either "slugs" or "all": true.', 'See who there is with `aweek exec hire discover`.');
      const { subagents, issues } = discover(context);
      const known = subagents.map(({ slug }) => slug);
      const result = context.project.transact((tx) => {
        const wanted = [...new Set(slugs ?? known)];
        const skipped = wanted.filter((slug) => agentSlugs(tx).includes(slug));
        const hired = wanted.filter((slug) => !skipped.includes(slug));
        for (const slug of hired) {
          const file = findIdentityFile(searchFor(context, chosen.runner), slug);
          if (!file)
            throw new AweekError(
              'ENO_IDENTITY',
              `There is no subagent "${slug}".${didYouMean(slug, known)}`,
              'See who there is with `aweek exec hire discover`.',
            );
          readIdentity(file);
          enrol(tx, slug, chosen, context.now);
        }
        return { hired, skipped, issues: all ? issues : [] };
      });
      return { ...result, ...warningsOnHiring(context, result.hired) };
    },
  }),
};
