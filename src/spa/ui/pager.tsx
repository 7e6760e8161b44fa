// A long list is shown a page at a time, and the address says which.

import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import { queryWith } from './query.ts';

/** The `page` in the address, from 1, and where its neighbours are. */
export function usePage(): { page: number; before?: string; after: string } {
  const [params] = useSearchParams();
  const page = Number(/^[1-9]\d{0,8}$/.exec(params.get('page') ?? '') ?? 1);
  const addressOf = (number: number): string => queryWith(params, { page: number > 1 ? String(number) : undefined });
  return { page, before: page > 1 ? addressOf(page - 1) : undefined, after: addressOf(page + 1) };
}

/** A new page is read, and tabbed through, from its top. */
function toTop({ currentTarget }: MouseEvent): void {
  const list = currentTarget.closest('section');
  if (!list) return;
  if (!list.hasAttribute('tabindex')) list.tabIndex = -1;
  list.focus({ preventScroll: true });
  list.scrollTop = 0;
  list.scrollIntoView({ block: 'start' });
}

interface PagerProps {
  /** The address of the page on either side, if there is one. */
  before?: string;
  after?: string;
  words?: [before: string, after: string];
}

export function Pager({ before, after, words = ['Newer', 'Older'] }: PagerProps): ReactNode {
  if (before === undefined && after === undefined) return null;
  return (
    <nav aria-label="Pages of this list" className="flex gap-3">
      {before !== undefined && (
        <Link to={before} onClick={toTop} className="button">
          <ChevronLeft size={14} />
          {words[0]}
        </Link>
      )}
      {after !== undefined && (
        <Link to={after} onClick={toTop} className="button ml-auto">
          {words[1]}
          <ChevronRight size={14} />
        </Link>
      )}
    </nav>
  );
}
