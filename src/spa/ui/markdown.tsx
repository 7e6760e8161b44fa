import { FileText } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import { useShortPaths } from '../data/short-paths.ts';
import type { FileAt } from '../deliverables/addresses.ts';
import { Marked } from './found.tsx';

const Rendered = lazy(() => import('./rendered-markdown.tsx'));

/** The parser takes far longer than in proportion on long or crafted text, and would hold up the page. */
export const LONGEST_PARSED = 50_000;

/** With `file`, the deliverable that holds the text, its links and images reach the files in the same task's folder. */
export function Markdown({ file, children }: { file?: FileAt; children: string }): ReactNode {
  return (
    <div className="prose">
      {children.length > LONGEST_PARSED ? (
        <p className="whitespace-pre-wrap">
          <Marked>{children}</Marked>
        </p>
      ) : (
        <Suspense
          fallback={
            <p aria-busy className="whitespace-pre-wrap">
              {children}
            </p>
          }
        >
          <Rendered agent={file?.agent} path={file?.path}>
            {children}
          </Rendered>
        </Suspense>
      )}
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
