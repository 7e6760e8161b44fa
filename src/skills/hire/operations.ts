import { join } from 'node:path';
import { Type } from '@sinclair/typebox';
import { FileError, invalidInput } from '../../core/errors.ts';
import { Prompt, Slug, Text } from '../../core/fields.ts';
import { agentSlugs } from '../../store/records/agents.ts';
import { newIdentityPath } from '../../subagents/discovery.ts';
import { operation } from '../operation.ts';
import { withIdentityWrites } from '../team/identities.ts';
import { discover, fileToAdopt, onlyOnLaptop } from './discover.ts';
import type { FromFile } from './from-file.ts';
import { enrolFromFile, hireAgent, hiringSettings, searchFor, slugForName } from './hiring.ts';
import { limitOperations } from './limits.ts';
import { slugMeant } from './names.ts';
import { warningsOnHiring } from './web-search.ts';

export const operations = {
  discover: operation({
    summary: "Lists the subagents in both hosts' project and user folders, and those of installed plugins",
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
    summary:
      "Hires subagents, with their files' models and limits: those named, or all but plugins'. It skips who is hired",
    effect: 'write',
    input: {
      slugs: Type.Optional(Type.Array(Slug, { minItems: 1, maxItems: 1000 })),
      all: Type.Optional(Type.Boolean()),
      limits: Type.Optional(Type.Boolean({ description: 'false leaves out the limits in their files' })),
      ...hiringSettings,
    },
    handler({ slugs, all, limits, ...chosen }, context) {
      if (Boolean(slugs) === Boolean(all))
        throw invalidInput('Give either "slugs" or "all": true.', 'See who there is with `aweek exec hire discover`.');
      const { subagents, issues } = discover(context);
      const everyone = subagents.filter(({ plugin }) => !plugin).map(({ slug, hiredAs = slug }) => hiredAs);
      const toCopy = onlyOnLaptop(context);
      const result = withIdentityWrites((write) =>
        context.project.transact((tx) => {
          const team = agentSlugs(tx);
          const wanted = new Set(
            slugs?.map((slug) => (team.includes(slug) ? slug : slugMeant(slug, subagents))) ?? everyone,
          );
          const skipped = [...wanted].filter((slug) => team.includes(slug));
          const unread = all ? [...issues] : [];
          const taken = [...wanted].flatMap((slug): FromFile[] => {
            if (skipped.includes(slug)) return [];
            const copy = toCopy.find((each) => each.slug === slug);
            if (copy) write({ path: join(tx.dir, newIdentityPath(copy.host, slug)), text: copy.text });
            try {
              const file = fileToAdopt(searchFor(context, chosen.runner), slug, subagents);
              return [enrolFromFile(tx, context, file, chosen, limits)];
            } catch (error) {
              if (!all || !(error instanceof FileError)) throw error;
              unread.push({ file: error.file, message: error.message });
              return [];
            }
          });
          return { hired: taken.map(({ slug }) => slug), skipped, taken, issues: unread };
        }),
      );
      return { ...result, ...warningsOnHiring(context, result.hired) };
    },
  }),

  ...limitOperations,
};
