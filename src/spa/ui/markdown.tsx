import { FileText } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import { useShortPaths } from '../data/short-paths.ts';

const Rendered = lazy(() => import('./rendered-markdown.tsx'));

/** The parser takes far longer than in proportion on long or crafted text, and would hold up the page. */
const LONGEST_PARSED = 50_000;

export function Markdown({ children }: { children: string }): ReactNode {
  const plain = <p className="whitespace-pre-wrap">{children}</p>;
  return (
    <div className="prose">
      <Suspense fallback={<div aria-busy>{plain}</div>}>
        {children.length > LONGEST_PARSED ? plain : <Rendered>{children}</Rendered>}
      </Suspense>
    </div>
  );
}

/** A markdown file, under the path at which the owner can edit it. */
export function Document({ path, children }: { path: string; children: string }): ReactNode {
  const shorten = useShortPaths();
  return (
    <article className="card">
      <p className="wrap-anywhere flex items-center gap-2 border-b px-5 py-2.5 font-mono text-faint text-xs md:px-8">
        <FileText size={13} />
        {shorten(path)}
      </p>
      <div className="p-5 md:px-8 md:py-7">
        <Markdown>{children}</Markdown>
      </div>
    </article>
  );
}
