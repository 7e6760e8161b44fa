import { basename } from 'node:path';
import { slugFrom } from '../../core/agent.ts';
import { invalidInput } from '../../core/errors.ts';
import { didYouMean } from '../../core/validate.ts';
import { goesBy } from '../../skills/hire/names.ts';
import { given } from '../given.ts';
import type { Session } from '../session.ts';
import { print, safe } from '../terminal.ts';
import { parseTokens } from '../typed.ts';
import { paragraph } from '../views/prose.ts';
import { givenPrompt } from '../work/read.ts';
import { heldLines, lift, limitsOf } from './limits.ts';
import type { HireOptions } from './options.ts';
import { adoptedLines, firstSteps, hiredLines } from './view.ts';

type Settings = Pick<HireOptions, 'access' | 'runner' | 'model'> & { weeklyTokenLimit?: number };

export function settingsOf({ budget, access, runner, model }: HireOptions): Settings {
  return { weeklyTokenLimit: given(budget, parseTokens), access, runner, model };
}

export async function adopt(
  cli: Session,
  which: { slugs: string[] } | { all: true },
  options: HireOptions,
): Promise<void> {
  const adopted = await cli.aweek.hire.adopt({ ...which, limits: options.limits, ...settingsOf(options) });
  const lifted = 'slugs' in which && options.limits === false ? await lift(cli, adopted.skipped) : [];
  const held = 'slugs' in which ? await limitsOf(cli, adopted.skipped) : [];
  cli.show({ ...adopted, lifted, held }, (shown) => adoptedLines(shown, heldLines(shown)));
}

export async function create(cli: Session, typed: string | undefined, options: HireOptions): Promise<void> {
  const settings = settingsOf(options);
  const need = (question: string, flag: string): Promise<string> => {
    if (cli.interactive) return cli.askText(question);
    throw invalidInput(
      `A new agent needs ${flag}.`,
      'Give its name, a --description and a --prompt, or run this at a terminal.',
    );
  };
  const name = typed ?? (await need('What is its name?', 'a name'));
  const slug =
    options.slug ??
    (slugFrom(name)
      ? undefined
      : await need('And a slug, such as writer?', 'a --slug when its name has no Latin letter or digit'));
  const description = options.description ?? (await need('What is it for, in a sentence?', 'a --description'));
  const systemPrompt =
    (await givenPrompt(options.prompt, options.promptFile)) ??
    (await need('Its system prompt: who is it, and how does it work?', 'a --prompt or a --prompt-file'));
  cli.show(await cli.aweek.hire.create({ name, description, systemPrompt, slug, ...settings }), (hired) => [
    hiredLines(hired),
    firstSteps(hired.slug),
  ]);
}

/** Adopts the subagents with these names. If there are none, on a terminal the words name a new agent. */
export async function adoptOrCreate(cli: Session, names: string[], options: HireOptions): Promise<void> {
  const name = names.join(' ');
  const found = await cli.aweek.hire.discover();
  // A file that cannot be read is known too, so that adopting it says what is wrong with it.
  const known = [
    ...found.subagents.flatMap(goesBy),
    ...found.issues.map(({ file }) => slugFrom(basename(file, '.md'))),
  ];
  const slugs = known.includes(slugFrom(name)) ? [slugFrom(name)] : names.map((each) => slugFrom(each) || each);
  if (slugs.some((slug) => known.includes(slug))) return adopt(cli, { slugs }, options);
  const none = `There is no subagent "${name}".${didYouMean(slugFrom(name), known)}`;
  if (!cli.interactive)
    throw invalidInput(none, `To create it, add --description and --prompt. \`aweek hire\` lists subagents.`);
  print(paragraph(safe(`${none} This creates it; Ctrl-C leaves.`)));
  return create(cli, name, options);
}
