// Starters: each folder under templates/ holds a system prompt, a plan.md, and a description with routines.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Type } from '@sinclair/typebox';
import { AweekError } from '../../core/errors.ts';
import { type Access, Described, Slug, Text } from '../../core/fields.ts';
import { didYouMean } from '../../core/validate.ts';
import { packageRoot } from '../../process/installation.ts';
import { findAgent, readStrategy, writeStrategy } from '../../store/records/agents.ts';
import { hireAgent, hiringSettings } from '../hire/hiring.ts';
import { warningsOnHiring } from '../hire/web-search.ts';
import { Confirmed, operation, requireConfirmation } from '../operation.ts';
import { addRoutine } from '../routines/changes.ts';
import { viewRoutine } from '../routines/view.ts';

const NAMES = ['caretaker', 'researcher', 'writer'];
const FULL_NAMES: Record<string, string> = { 'repository-caretaker': 'caretaker', 'content-writer': 'writer' };
const Name = Text(100, NAMES.join(', '));

interface Template {
  name: string;
  description: string;
  access: Access;
  systemPrompt: string;
  strategy: string;
  routines: { title: string; prompt: string; when: string; objectiveId: string; gate?: string }[];
}

/** A starter gets `read` access: it changes nothing in the project until the owner lets it. */
function readTemplate(typed: string): Template {
  const given = typed.trim().toLowerCase().replace(/\s+/g, '-');
  const name = NAMES.find((each) => each === given || each === FULL_NAMES[given]);
  if (!name)
    throw new AweekError(
      'EUNKNOWN_TEMPLATE',
      `There is no template "${typed}".${didYouMean(given, NAMES)}`,
      `Choose from ${NAMES.join(', ')}.`,
    );
  const read = (file: string): string => readFileSync(join(packageRoot, 'templates', name, file), 'utf8');
  const { description, routines } = JSON.parse(read('template.json')) as Pick<Template, 'description' | 'routines'>;
  const systemPrompt = read('identity.md').trim();
  return { name, description, access: 'read', systemPrompt, strategy: read('plan.md'), routines };
}

export const operations = {
  list: operation({
    summary: 'Lists the starter agents',
    effect: 'read',
    beforeSetup: true,
    input: {},
    handler: () => ({ templates: NAMES.map(readTemplate).map(({ name, description }) => ({ name, description })) }),
  }),

  show: operation({
    summary: "Shows a starter's identity, plan.md and routines",
    effect: 'read',
    beforeSetup: true,
    input: { name: Name },
    handler: ({ name }) => readTemplate(name),
  }),

  hire: operation({
    summary: 'Hires a starter with its plan.md and routines. Adding the routines needs confirmation',
    effect: 'write',
    wakes: true,
    input: {
      name: Name,
      slug: Type.Optional(Described(Slug, "Unset, the starter's name")),
      ...hiringSettings,
      routines: Type.Optional(Type.Boolean({ description: 'false leaves its routines out' })),
      confirmed: Confirmed,
    },
    handler({ name, slug: chosenSlug, routines: withRoutines = true, confirmed, ...chosen }, context) {
      const { project, config, now } = context;
      const template = readTemplate(name);
      const slug = chosenSlug ?? template.name;
      const wanted = withRoutines ? template.routines : [];
      const result = project.transact((tx) => {
        if (findAgent(tx, slug))
          throw new AweekError(
            'EALREADY_HIRED',
            `${slug} is hired already.`,
            `Give another slug: \`aweek hire ${slug}-2 --template ${template.name}\`.`,
          );
        const listed = wanted.map(
          ({ title, when, gate }) => `"${title}" ${when}${gate ? `, if \`${gate}\` passes` : ''}`,
        );
        if (wanted.length > 0)
          requireConfirmation({ confirmed }, `${slug} gets routines that run without approval: ${listed.join('; ')}.`);

        if (!readStrategy(tx, slug)) writeStrategy(tx, slug, template.strategy);
        const hired = hireAgent(tx, context, slug, template, { ...chosen, access: chosen.access ?? template.access });
        const added = wanted.map((routine) => addRoutine(tx, { ...routine, agent: slug }, now));
        return { ...hired, routines: added.map((routine) => viewRoutine(tx, routine, config.timeZone, now)) };
      });
      return { ...result, ...warningsOnHiring(context, [slug]) };
    },
  }),
};
