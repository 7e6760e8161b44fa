import { plural } from '../../core/text/text.ts';
import { slugForName } from '../../skills/hire/hiring.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { agentName } from '../define.ts';
import type { Session } from '../session.ts';
import { type Lines, print } from '../terminal.ts';
import { heartbeatWarning } from '../views/heartbeat-warning.ts';
import { fields, heading, nextStep, paragraph } from '../views/prose.ts';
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

/** Routines run without approval, so they are shown before the question. */
export async function hireTemplate(cli: Session, slug: string | undefined, options: HireOptions): Promise<void> {
  const settings = settingsOf(options);
  const typed = typeof options.template === 'string' ? options.template : await choose(cli);
  if (typed === undefined) return;
  const template = await cli.aweek.templates.show({ name: agentName(typed) });
  if (!cli.options.json && options.routines !== false) print(templateLines(template, options));
  const asking = cli.interactive && !cli.options.yes && options.routines !== false;
  const message = 'Add these routines too? They run without approval.';
  const routines = asking ? await cli.ask((prompts) => prompts.confirm({ message })) : options.routines;
  const input = { name: template.name, slug: options.slug ?? (slug && slugForName(slug)), routines, ...settings };
  const hired = await cli.confirming((confirmed) =>
    cli.aweek.templates.hire({ ...input, confirmed: confirmed || asking }),
  );
  cli.show(hired, (result) => [
    hiredLines(result),
    result.routines.length > 0 && [`It has ${plural(result.routines.length, 'routine')}.`, heartbeatWarning(cli)],
    '',
    'Next, make its goals yours and look at its week:',
    nextStep(`aweek plan strategy ${result.slug} --edit`),
    nextStep(`aweek calendar ${result.slug} --week next`),
  ]);
}
