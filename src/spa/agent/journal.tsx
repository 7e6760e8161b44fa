import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { journalEntries } from '../../core/memory/journal.ts';
import { type Hit, roomFor } from '../search/hit.ts';
import { FoldedList } from '../ui/folded-list.tsx';
import { Found, Marked } from '../ui/found.tsx';
import { Markdown } from '../ui/markdown.tsx';

const RUN_HEADING = /^## (\d\d:\d\d) (.*): (\w+) \((run-[\w-]+)\)$/;

/** One day, newest first. The owner may edit the file, so whatever is not a run's entry is shown as it is written. */
export function JournalDay({ agent, text, hit }: { agent: string; text: string; hit?: Hit }): ReactNode {
  const rows = [...journalEntries(text).entries()].map(([place, entry]) => {
    const sought = place === hit?.position ? hit.query : undefined;
    const [heading = '', ...said] = entry.split(/\r?\n/);
    const [, clock, title = '', outcome, run] = RUN_HEADING.exec(heading) ?? [];
    if (!run) {
      return (
        <li key={place} className="px-4 py-2.5">
          <Found query={sought}>
            <Markdown>{entry}</Markdown>
          </Found>
        </li>
      );
    }
    const words = said
      .filter((line) => sought || !line.startsWith('> Files: '))
      .map((line) => line.replace(/^> ?/, ''));
    return (
      <li key={place} className="row items-baseline">
        <span className="text-faint text-xs tabular-nums">{clock}</span>
        <Found query={sought} className="min-w-0 flex-1">
          <Link to={`/agents/${agent}/runs/${run}`} className={clsx('covers block font-medium', !sought && 'truncate')}>
            <Marked>{title}</Marked>
          </Link>{' '}
          <p className={clsx('wrap-anywhere text-soft', sought ? 'whitespace-pre-line' : 'line-clamp-3')}>
            <Marked>{words.join('\n').trim()}</Marked>
          </p>
        </Found>
        <span className="text-faint text-xs">{outcome}</span>
      </li>
    );
  });
  return <FoldedList room={roomFor(hit, rows.length, 6)}>{rows.reverse()}</FoldedList>;
}
