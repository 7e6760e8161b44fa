import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { journalEntries } from '../../core/memory/journal.ts';
import { FoldedList } from '../ui/folded-list.tsx';
import { Markdown } from '../ui/markdown.tsx';

const RUN_HEADING = /^## (\d\d:\d\d) (.*): (\w+) \((run-[\w-]+)\)$/;

/** One day, newest first. The owner may edit the file, so whatever is not a run's entry is shown as it is written. */
export function JournalDay({ agent, text }: { agent: string; text: string }): ReactNode {
  const rows = [...journalEntries(text).entries()].map(([place, entry]) => {
    const [heading = '', ...said] = entry.split(/\r?\n/);
    const [, clock, title, outcome, run] = RUN_HEADING.exec(heading) ?? [];
    if (!run) {
      return (
        <li key={place} className="px-4 py-2.5">
          <Markdown>{entry}</Markdown>
        </li>
      );
    }
    return (
      <li key={place} className="row items-baseline">
        <span className="text-faint text-xs tabular-nums">{clock}</span>
        <div className="min-w-0 flex-1">
          <Link to={`/agents/${agent}/runs/${run}`} className="covers block truncate font-medium">
            {title}
          </Link>
          <p className="wrap-anywhere line-clamp-3 text-soft">
            {said
              .filter((line) => !line.startsWith('> Files: '))
              .map((line) => line.replace(/^> ?/, ''))
              .join(' ')}
          </p>
        </div>
        <span className="text-faint text-xs">{outcome}</span>
      </li>
    );
  });
  return <FoldedList room={6}>{rows.reverse()}</FoldedList>;
}
