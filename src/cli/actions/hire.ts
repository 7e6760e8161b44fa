import { basename } from 'node:path';
import { slugFrom } from '../../core/agent.ts';
import { invalidInput } from '../../core/errors.ts';
import type { Access, RunnerName } from '../../core/fields.ts';
import { didYouMean } from '../../core/validate.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { fit, table } from '../layout.ts';
import type { Session } from '../session.ts';
import { columns, dim, type Lines, print, safe, safeCopy, yellow } from '../terminal.ts';
import { parseTokens } from '../typed.ts';
import { issueLines, nextStep, paragraph } from '../views/prose.ts';
import { warningLines } from '../views/steps.ts';
import { given, givenPrompt } from './work.ts';

export interface HireOptions {
  all?: boolean;
  template?: string | true;
  routines?: boolean;
  description?: string;
  prompt?: string;
  promptFile?: string;
  slug?: string;
  budget?: string;
  access?: Access;
  runner?: RunnerName;
  model?: string;
}

type Found = ResultOf<'hire', 'discover'>;
type Settings = Pick<HireOptions, 'access' | 'runner' | 'model'> & { weeklyTokenLimit?: number };

const CREATE = 'aweek hire NAME --description "…" --prompt "…"';

export function settingsOf({ budget, access, runner, model }: HireOptions): Settings {
  return { weeklyTokenLimit: given(budget, parseTokens), access, runner, model };
}

function firstSteps(slug: string | undefined): Lines {
  if (!slug) return [];
  return [
    '',
    'Next, write its goals and plan its week:',
    nextStep(`aweek plan strategy ${slug} --edit`),
    nextStep(`aweek plan add ${slug}`),
  ];
}

export function hiredLines({ slug, path, identity, warnings = [] }: ResultOf<'hire', 'create'>): Lines {
  return [
    `Hired ${slug}.`,
    identity === 'kept' && yellow('It had an identity file already, which is used as it is.'),
    dim(`Identity: ${path}`),
    warningLines(warnings),
  ];
}

async function adopt(cli: Session, which: { slugs: string[] } | { all: true }, options: HireOptions): Promise<void> {
  cli.show(
    await cli.aweek.hire.adopt({ ...which, ...settingsOf(options) }),
    ({ hired, skipped, issues, warnings = [] }) => [
      hired.length > 0 && paragraph(`Hired ${hired.join(', ')}.`),
      skipped.length > 0 && paragraph(`Hired already: ${skipped.join(', ')}.`, '', dim),
      hired.length + skipped.length === 0 && [
        'No subagent was found to hire. Create an agent instead:',
        nextStep(CREATE),
      ],
      issueLines(issues),
      warningLines(warnings),
      firstSteps(hired[0]),
    ],
  );
}

async function create(cli: Session, typed: string | undefined, options: HireOptions): Promise<void> {
  const settings = settingsOf(options);
  const need = (question: string, flag: string): Promise<string> => {
    if (cli.interactive) return cli.askText(question);
    throw invalidInput(`A new agent needs ${flag}.`, `Write \`${CREATE}\`.`);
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

function foundLines({ subagents, issues }: Found): Lines {
  const free = subagents.filter(({ hired }) => !hired);
  const rows = subagents.map(({ slug, scope, hired, description }) => [slug, scope, hired ? 'yes' : 'no', description]);
  return [
    rows.length > 0
      ? table(['Subagent', 'Scope', 'Hired', 'Description'], rows, { keep: [0] })
      : 'No subagent was found.',
    issueLines(issues),
    '',
    free[0] && [nextStep('aweek hire --all'), nextStep(`aweek hire ${free[0].slug}`)],
    nextStep('aweek hire --template'),
    nextStep(CREATE),
  ];
}

/** The menu, for a terminal. */
export async function offerHire(cli: Session, options: HireOptions = {}): Promise<void> {
  const { subagents, issues } = safeCopy(await cli.aweek.hire.discover());
  const free = subagents.filter(({ hired }) => !hired);
  print(issueLines(issues));
  const adopting = [
    {
      value: 'all',
      label: `Hire all that were found (${free.length})`,
      hint: fit(free.map(({ slug }) => slug).join(', '), 36),
    },
    { value: 'some', label: 'Pick from them' },
  ];
  const ways = [
    ...(free.length > 0 ? adopting : []),
    { value: 'template', label: 'Start from a template' },
    { value: 'create', label: 'Create an agent' },
    { value: 'skip', label: 'Not now' },
  ];
  const way = await cli.ask((prompts) => prompts.select({ message: 'Whom do you want to hire?', options: ways }));
  if (way === 'all') return adopt(cli, { all: true }, options);
  if (way === 'create') return create(cli, undefined, options);
  if (way === 'template') return hire(cli, [], { ...options, template: true });
  if (way === 'skip') return;
  const choices = free.map(({ slug, description }) => ({
    value: slug,
    hint: fit(description, Math.max(10, columns() - slug.length - 12)),
  }));
  const slugs = await cli.ask((prompts) =>
    prompts.multiselect({ message: 'Space picks, Enter hires', options: choices }),
  );
  return adopt(cli, { slugs }, options);
}

export async function hire(cli: Session, names: string[], options: HireOptions): Promise<void> {
  const name = names.join(' ') || undefined;
  if (options.template) return (await import('./template.ts')).hireTemplate(cli, name, options);
  if (options.all && name) throw invalidInput('--all takes no names.', 'Give names or --all, not both.');
  if (options.all) return adopt(cli, { all: true }, options);
  if ([options.description, options.prompt, options.promptFile, options.slug].some((text) => text !== undefined))
    return create(cli, name, options);
  if (!name && cli.interactive) return offerHire(cli, options);
  const found = await cli.aweek.hire.discover();
  if (!name) return cli.show(found, foundLines);

  // A file that cannot be read is known too, so that adopting it says what is wrong with it.
  const known = [
    ...found.subagents.map(({ slug }) => slug),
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
