import { type Static, type TObject, Type } from '@sinclair/typebox';
import { AweekError } from '../../core/errors.ts';
import { Described, Slug, Text } from '../../core/fields.ts';
import { ownerOf } from '../../core/team/team.ts';
import { shellQuote } from '../../core/text/text.ts';
import { findAgent, readAgent } from '../../store/records/agents.ts';
import { readRoutines } from '../../store/records/routines.ts';
import { findIdentityFile } from '../../subagents/discovery.ts';
import { edited } from '../edits.ts';
import { hiringSettings, searchFor } from '../hire/hiring.ts';
import { Confirmed, type Context, operation, requireConfirmation } from '../operation.ts';
import { describeRule, viewRoutine } from '../routines/view.ts';
import { applyTeam, consequenceOf, Digest, previewTeam } from '../team/apply.ts';
import { SETTINGS_PATH } from '../team/layout.ts';
import type { TeamRoutine } from '../team/schemas.ts';
import type { Request } from '../team/stage.ts';
import { warningsAfter } from '../team/warnings.ts';
import { pauseWithoutProgram } from './missing-programs.ts';
import { NAMES, ownStarter, readStarter, renamed, type Starter } from './starters.ts';

const Name = Text(4096, `${NAMES.join(', ')}, a team's folder or a git address`);

const whatToHire = {
  name: Name,
  slug: Type.Optional(Described(Slug, "Unset, the starter's own. With several agents, it goes before each one's")),
  ...hiringSettings,
  routines: Type.Optional(Type.Boolean({ description: 'false leaves its routines out' })),
};

const scheduleOf = (routine: TeamRoutine): string =>
  routine.after ? `after ${routine.after.join(', ')}` : describeRule(routine);

/** Hiring only adds: it changes no agent that is there, and none of the project's settings. */
function requestFor(
  { source }: Starter,
  { name, slug, routines: withRoutines, ...chosen }: Static<TObject<typeof whatToHire>>,
  { project }: Context,
): Request {
  const { agents, routines } = renamed(source.team, slug);
  const taken = [...agents.keys()].find((each) => findAgent(project, each));
  if (taken) {
    const other = agents.size > 1 ? 'second' : `${taken}-2`;
    const hint = `Give another slug: \`aweek hire ${other} --template ${shellQuote(source.label)}\`.`;
    throw new AweekError('EALREADY_HIRED', `${taken} is hired already.`, hint);
  }
  const team = {
    agents: new Map([...agents].map(([each, agent]) => [each, edited(agent, chosen)])),
    routines: withRoutines === false ? new Map() : routines,
  };
  const ignored = [...source.ignored, ...(source.team.settings ? [SETTINGS_PATH] : [])];
  return { source: { ...source, team, ignored }, hiring: chosen };
}

function confirmRoutines(slug: string, { source }: Request, confirmed?: boolean): void {
  const listed = [...source.team.routines.values()].map(
    (routine) => `"${routine.title}" ${scheduleOf(routine)}${routine.gate ? `, if \`${routine.gate}\` passes` : ''}`,
  );
  if (listed.length > 0)
    requireConfirmation({ confirmed }, `${slug} gets routines that run without approval: ${listed.join('; ')}.`);
}

export const operations = {
  list: operation({
    summary: 'Lists the starter agents',
    effect: 'read',
    beforeSetup: true,
    input: {},
    handler: () => ({ templates: NAMES.map(ownStarter).map(({ name, description }) => ({ name, description })) }),
  }),

  show: operation({
    summary: "Shows a starter's identity, plan.md and routines",
    effect: 'read',
    beforeSetup: true,
    input: { name: Name },
    async handler(input, context) {
      const { name, description, source, lead, isModest } = await readStarter(input.name, context);
      return {
        name,
        description,
        access: lead.access ?? 'read',
        systemPrompt: lead.prompt,
        strategy: lead.strategy ?? '',
        /** Whether hiring it needs the owner's yes even without its routines. */
        needsConfirmation: !isModest,
        agents: [...source.team.agents].map(([slug, agent]) => ({ slug, ...agent })),
        routines: [...source.team.routines].map(([each, routine]) => ({
          ...routine,
          agent: ownerOf(each),
          when: scheduleOf(routine),
          objectiveId: routine.objectiveId ?? '',
        })),
      };
    },
  }),

  preview: operation({
    summary: 'Shows what hiring a starter would add, with every command and all access',
    effect: 'read',
    input: whatToHire,
    handler: async (input, context) =>
      previewTeam(context, requestFor(await readStarter(input.name, context), input, context)),
  }),

  hire: operation({
    summary:
      'Hires a starter with its plan.md and routines. Adding the routines, or access of its own, needs confirmation',
    effect: 'write',
    wakes: true,
    input: { ...whatToHire, digest: Digest, confirmed: Confirmed },
    async handler({ digest, confirmed, ...input }, context) {
      const { project, config, now } = context;
      const starter = await readStarter(input.name, context);
      const request = requestFor(starter, input, context);
      const agents = [...request.source.team.agents.keys()];
      const [slug = ''] = agents;
      const { difference, identities, taken } = applyTeam(context, { ...request, digest }, (staged) =>
        starter.isModest
          ? confirmRoutines(slug, request, confirmed)
          : requireConfirmation({ confirmed }, consequenceOf(staged)),
      );
      const warnings = [...(await pauseWithoutProgram(agents, context)), ...(await warningsAfter(difference, context))];
      return {
        slug,
        path: findIdentityFile(searchFor(context, readAgent(project, slug).runner), slug)?.path ?? '',
        identity: identities.has(slug) ? ('created' as const) : ('kept' as const),
        taken: taken.find((each) => each.slug === slug),
        agents,
        routines: agents
          .flatMap((each) => readRoutines(project, each))
          .map((routine) => viewRoutine(project, routine, config.timeZone, now)),
        ...(warnings.length > 0 && { warnings }),
      };
    },
  }),
};
