// Marks the words of a search, by the rule that found them, and brings the best place into view.
import { createContext, Fragment, type ReactNode, useContext, useEffect, useMemo, useRef } from 'react';
import { occurrencesOf, queryTermsOf } from '../../core/memory/terms.ts';

const Terms = createContext<readonly string[]>([]);
/** Words within so many characters of each other make one place. */
const NEAR = 200;

export const useSoughtTerms = (): readonly string[] => useContext(Terms);

/** Every `Marked` inside it marks the words of the query. */
export function Sought({ query = '', children }: { query?: string; children: ReactNode }): ReactNode {
  return <Terms value={useMemo(() => queryTermsOf(query), [query])}>{children}</Terms>;
}

/** Like `Sought`, and it scrolls once to where the most of those words stand together. */
export function Found({
  query,
  className,
  children,
}: {
  query?: string;
  className?: string;
  children: ReactNode;
}): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const content = box.current;
    if (!query || !content) return;
    const reveal = (): void => {
      const marks = [...content.querySelectorAll('mark')];
      const [best] = marks.sort((a, b) => Number(b.dataset.together) - Number(a.dataset.together));
      if (!best) return;
      best.scrollIntoView({ block: 'center', inline: 'nearest' });
      later.disconnect();
    };
    // Markdown and tables are loaded on demand.
    const later = new MutationObserver(reveal);
    later.observe(content, { childList: true, subtree: true });
    reveal();
    return () => later.disconnect();
  }, [query]);
  return (
    <div ref={box} className={className}>
      <Sought query={query}>{children}</Sought>
    </div>
  );
}

export function Marked({ children: text }: { children: string }): ReactNode {
  const terms = useSoughtTerms();
  return useMemo(() => {
    const found = occurrencesOf(terms, text);
    const marks = found.map(({ start, end }, index) => {
      const near = found.slice(index, index + 2 * terms.length).filter((other) => other.start - start < NEAR);
      return (
        <Fragment key={start}>
          {text.slice(found[index - 1]?.end ?? 0, start)}
          <mark
            data-together={new Set(near.map(({ term }) => term)).size}
            className="rounded-xs bg-warn-fill/30 font-medium text-ink"
          >
            {text.slice(start, end)}
          </mark>
        </Fragment>
      );
    });
    return [...marks, text.slice(found.at(-1)?.end ?? 0)];
  }, [terms, text]);
}
