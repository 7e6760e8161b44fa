import { invalidInput } from '../../core/errors.ts';
import { journalEntries } from '../../core/memory/journal.ts';
import { plural } from '../../core/text/text.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { occurrenceMeant } from '../../skills/routines/occurrences.ts';
import { readInput } from '../input.ts';
import type { Session } from '../session.ts';
import { bold, dim, type Lines, yellow } from '../terminal.ts';
import { heading, issueLines, nextStep, paragraph, section } from '../views/prose.ts';

const FEEDBACK_SHOWN = 10;

const joined = (...parts: (string | undefined | false)[]): string => parts.filter(Boolean).join('  ');

export async function feedback(cli: Session, typed: string, words: string[]): Promise<void> {
  const id = occurrenceMeant(cli.project, typed, Date.now());
  const result = await cli.aweek.memory.feedback({ id, text: words.join(' ') });
  cli.show(result, ({ agent, feedback: { title } }) =>
    paragraph(`Noted for "${title}". The later runs of ${agent} read it, and it is in this week's review.`),
  );
}

export async function search(
  cli: Session,
  words: string[],
  options: { agent?: string; limit?: number },
): Promise<void> {
  const result = await cli.aweek.memory.search({ query: words.join(' '), ...options });
  cli.show(result, ({ matches, issues }) => [
    matches.length === 0 && 'Nothing matches.',
    matches.map(({ agent = 'team', kind, date, id, superseded, excerpt, path }, index) => [
      index > 0 && '',
      joined(bold(`${agent}: ${kind}`), dim(joined(date, id)), superseded && yellow('superseded')),
      paragraph(excerpt, '  '),
      dim(`  ${path}`),
    ]),
    issueLines(issues),
  ]);
}

function entryLines(entry: string): Lines {
  const [title = '', ...said] = entry.replace(/^(##|>) ?/gm, '').split('\n');
  return [paragraph(title), paragraph(said.join('\n').trim(), '  ', dim)];
}

function memoryLines({ agent, folder, facts, feedback: said, journal }: ResultOf<'memory', 'read'>): Lines {
  const factLines = facts.map(({ id, text, date, source, superseded }) => [
    paragraph(text, '', superseded ? dim : undefined),
    dim(`  ${joined(superseded ? 'superseded' : id, date, source)}`),
  ]);
  const feedbackLines = said
    .slice(-FEEDBACK_SHOWN)
    .map(({ text, date, title }) => [paragraph(text), date && dim(`  ${joined(date, title)}`)]);
  const add = ['aweek memory', agent, '--add "a fact"'].filter(Boolean).join(' ');
  return [
    heading(`The memory of ${agent ?? 'the team'}`),
    dim(folder),
    section('Facts', facts.length > 0 ? factLines : ['None yet.', nextStep(add)]),
    section('Feedback', feedbackLines),
    journal.slice(-1).map(({ date, text }) => section(`Journal of ${date}`, journalEntries(text).map(entryLines))),
  ];
}

interface MemoryOptions {
  add?: string;
  replaces?: string[];
  forget?: string;
  compact?: string | true;
}

export async function memory(cli: Session, agent: string | undefined, options: MemoryOptions): Promise<void> {
  const { add, replaces, forget, compact } = options;
  const struck = (facts: readonly { text: string }[]): Lines =>
    facts.map(({ text }) => paragraph(`Superseded: ${text}`));
  if (add !== undefined) {
    const result = await cli.aweek.memory.add({ agent, fact: add, replaces: replaces?.map((id) => id.trim()) });
    return cli.show(result, ({ fact, superseded }) => [`Saved as ${fact.id}.`, struck(superseded)]);
  }
  if (replaces) throw invalidInput('--replaces needs the new fact.', 'Give it with --add, or use --forget.');
  if (forget !== undefined)
    return cli.show(await cli.aweek.memory.forget({ agent, id: forget.trim() }), ({ superseded }) =>
      struck(superseded),
    );
  if (compact === undefined) return cli.show(await cli.aweek.memory.read({ agent }), memoryLines);
  const result = await cli.aweek.memory.compact({
    agent,
    text: compact === true ? undefined : await readInput(compact),
  });
  cli.show(result, ({ kept, archived }) => `Kept ${plural(kept, 'fact')}, and moved ${archived} to superseded.md.`);
}
