import { plural } from '../../core/text/text.ts';
import { slugForName } from '../../skills/hire/hiring.ts';
import type { ResultOf } from '../../skills/registry.ts';
import type { Session } from '../session.ts';
import { confirmDifference } from '../team-files/confirm.ts';
import { type Lines, print } from '../terminal.ts';
import { heartbeatWarning } from '../views/heartbeat-warning.ts';
import { fields, heading, nextStep, paragraph } from '../views/prose.ts';
import { warningLines } from '../views/steps.ts';
import { settingsOf } from './hiring.ts';
import type { HireOptions } from './options.ts';
import { hiredLines } from './view.ts';

function templateLines(
  { name, description, access, routines }: ResultOf<'templates', 'show'>,
  options: HireOptions,
): Lines {
  const each = routines.map(({ title, when, prompt, gate }) => [
    fields({ Routine: title, When: when, Gate: gate, Prompt: prompt }),
    '',
  ]);
  return [heading(name, `${options.access ?? access} access`), paragraph(description), '', each];
}

/** Undefined when nobody is there to choose, and the templates were listed instead. */
async function choose(cli: Session): Promise<string | undefined> {
  const listed = await cli.aweek.templates.list();
  const options = listed.templates.map(({ name, description }) => ({ value: name, hint: description }));
  if (cli.interactive) return cli.ask((prompts) => prompts.select({ message: 'Which starter?', options }));
  cli.show(listed, ({ templates }) => [
    fields(Object.fromEntries(templates.map(({ name, description }) => [name, description]))),
    '',
    nextStep(`aweek hire --template ${templates[0]?.name}`),
  ]);
}

type Input = Parameters<Session['aweek']['templates']['preview']>[0];
type Hired = Promise<ResultOf<'templates', 'hire'>>;

/** Routines run without approval, so they are shown before the question. */
async function hireAskingForRoutines(cli: Session, input: Input, lines: Lines): Hired {
  if (!cli.options.json && input.routines !== false) print(lines);
  const asking = cli.interactive && !cli.options.yes && input.routines !== false;
  const message = 'Add these routines too? They run without approval.';
  const routines = asking ? await cli.ask((prompts) => prompts.confirm({ message })) : input.routines;
  return cli.confirming((confirmed) =>
    cli.aweek.templates.hire({ ...input, routines, confirmed: confirmed || asking }),
  );
}

async function hireAskingForAll(cli: Session, input: Input): Hired {
  const difference = await cli.aweek.templates.preview(input);
  await confirmDifference(cli, difference);
  return cli.aweek.templates.hire({ ...input, digest: difference.digest, confirmed: true });
}

function nextSteps(agents: string[], routines: Awaited<Hired>['routines']): Lines {
  const whose = agents.length > 1 ? 'their' : 'its';
  const first = routines.find(({ after, gate }) => !after && !gate);
  return [
    `Next, make ${whose} goals yours and look at ${whose} week:`,
    agents.map((agent) => nextStep(`aweek plan strategy ${agent} --edit`)),
    nextStep(`aweek calendar${agents.length > 1 ? '' : ` ${agents[0]}`} --week next`),
    first && ['To try a routine now:', nextStep(`aweek routines run ${first.id}`)],
  ];
}

export async function hireTemplate(cli: Session, slug: string | undefined, options: HireOptions): Promise<void> {
  const settings = settingsOf(options);
  const name = typeof options.template === 'string' ? options.template : await choose(cli);
  if (name === undefined) return;
  const input = { name, slug: options.slug ?? (slug && slugForName(slug)), routines: options.routines, ...settings };
  // A path or an address is never one of aweek's own starters, and is not worth fetching once more to learn that.
  const template = /[/:]/.test(name) ? undefined : await cli.aweek.templates.show({ name });
  const hired =
    template && !template.needsConfirmation
      ? await hireAskingForRoutines(cli, input, templateLines(template, options))
      : await hireAskingForAll(cli, input);
  cli.show(hired, ({ agents, routines, ...result }) => [
    agents.length > 1 ? [`Hired ${agents.join(', ')}.`, warningLines(result.warnings ?? [])] : hiredLines(result),
    routines.length > 0 && [
      Boolean(result.warnings?.length) && '',
      `${agents.length > 1 ? 'They have' : 'It has'} ${plural(routines.length, 'routine')}.`,
      heartbeatWarning(cli),
    ],
    '',
    nextSteps(agents, routines),
  ]);
}
