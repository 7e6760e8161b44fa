import { oneLine } from '../../core/text/text.ts';
import { fit } from '../layout.ts';
import type { Session } from '../session.ts';
import { columns, print, safeCopy } from '../terminal.ts';
import { issueLines } from '../views/prose.ts';
import { adopt, create } from './hiring.ts';
import type { HireOptions } from './options.ts';
import { hireTemplate } from './template.ts';

/** The menu, for a terminal. */
export async function offerHire(cli: Session, options: HireOptions = {}): Promise<void> {
  const { subagents, issues } = safeCopy(await cli.aweek.hire.discover());
  const free = subagents.filter(({ hired }) => !hired);
  const own = free.filter(({ plugin }) => !plugin);
  print(issueLines(issues));
  const adopting = [
    {
      value: 'all',
      label: `Hire all that were found (${own.length})`,
      hint: fit(own.map(({ slug }) => slug).join(', '), 36),
    },
    { value: 'some', label: 'Pick from them' },
  ];
  const ways = [
    ...adopting.filter(({ value }) => (value === 'all' ? own : free).length > 0),
    { value: 'template', label: 'Start from a template' },
    { value: 'create', label: 'Create an agent' },
    { value: 'skip', label: 'Not now' },
  ];
  const way = await cli.ask((prompts) => prompts.select({ message: 'Whom do you want to hire?', options: ways }));
  if (way === 'all') return adopt(cli, { all: true }, options);
  if (way === 'create') return create(cli, undefined, options);
  if (way === 'template') return hireTemplate(cli, undefined, { ...options, template: true });
  if (way === 'skip') return;
  const choices = free.map(({ slug, description }) => ({
    value: slug,
    hint: fit(oneLine(description), Math.max(10, columns() - slug.length - 12)),
  }));
  const slugs = await cli.ask((prompts) =>
    prompts.multiselect({ message: 'Space picks, Enter hires', options: choices }),
  );
  return adopt(cli, { slugs }, options);
}
