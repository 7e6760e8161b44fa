import { journalEntries } from '../../core/memory/journal.ts';
import { inQuotes } from '../../core/text/quote.ts';
import { plural } from '../../core/text/text.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { bold, dim, type Lines, yellow } from '../terminal.ts';
import { heading, issueLines, nextStep, paragraph, quotation, section } from '../views/prose.ts';

const FEEDBACK_SHOWN = 10;

const joined = (...parts: (string | undefined | false)[]): string => parts.filter(Boolean).join('  ');

export function notedLines({ agent, feedback: { title } }: ResultOf<'memory', 'feedback'>): Lines {
  return paragraph(`Noted for "${title}". The later runs of ${agent} read it, and it is in this week's review.`);
}

export function searchLines({ matches, issues }: ResultOf<'memory', 'search'>): Lines {
  return [
    matches.length === 0 && 'Nothing matches.',
    matches.map(({ agent = 'team', kind, date, id, superseded, excerpt, path }, index) => [
      index > 0 && '',
      joined(bold(`${agent}: ${kind}`), dim(joined(date, id)), superseded && yellow('superseded')),
      quotation(excerpt, '  '),
      dim(`  ${path}`),
    ]),
    issueLines(issues),
  ];
}

function entryLines(entry: string): Lines {
  const [title = '', ...said] = entry.replace(/^(##|>) ?/gm, '').split('\n');
  return [paragraph(title), quotation(said.join('\n').trim(), '  ', dim)];
}

export function memoryLines(memory: ResultOf<'memory', 'read'>): Lines {
  const { agent, folder, facts, feedback: said, journal, issues } = memory;
  const factLines = facts.map(({ id, text, date, source, superseded }) => [
    quotation(text, '', superseded ? dim : undefined),
    dim(`  ${joined(superseded ? 'superseded' : id, date, source)}`),
  ]);
  const feedbackLines = said
    .slice(-FEEDBACK_SHOWN)
    .map(({ text, date, title }) => [paragraph(text), date && dim(`  ${joined(date, title)}`)]);
  const add = ['aweek memory', agent, '--add'].filter(Boolean).join(' ');
  const isUnreadable = issues.some(({ file }) => file === `${folder}/facts.md`);
  return [
    heading(`The memory of ${agent ?? 'the team'}`),
    dim(folder),
    section('Facts', facts.length > 0 || isUnreadable ? factLines : ['None yet.', nextStep(add)]),
    section('Feedback', feedbackLines),
    journal.slice(-1).map(({ date, text }) => section(`Journal of ${date}`, journalEntries(text).map(entryLines))),
    issueLines(issues),
  ];
}

export function supersededLines({ superseded }: { superseded: readonly { text: string }[] }): Lines {
  return superseded.map(({ text }) => paragraph(`Superseded: ${inQuotes(text)}`));
}

export function compactedLine({ kept, archived }: ResultOf<'memory', 'compact'>): string {
  return `Kept ${plural(kept, 'fact')}, and moved ${archived} to superseded.md.`;
}
