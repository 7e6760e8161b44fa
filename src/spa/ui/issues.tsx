// The files that a page's answers could not read, gathered so that each is named once.

import { createContext, type ReactNode, useContext, useId, useLayoutEffect, useState } from 'react';
import type { Issue } from '../api-types.ts';
import { useShortPaths } from '../data/short-paths.ts';
import { Banner } from './banner.tsx';
import { Scroller } from './layout.tsx';
import { Sentence } from './sentence.tsx';

type Reports = Record<string, readonly Issue[]>;
const Report = createContext<((change: (reports: Reports) => Reports) => void) | undefined>(undefined);

/** Names the files that the answers inside it could not read, above its children unless `className` moves them. */
export function IssueScope({
  className = 'border-b',
  children,
}: {
  className?: string;
  children: ReactNode;
}): ReactNode {
  const [reports, report] = useState<Reports>({});
  const shorten = useShortPaths();
  const byFile = new Map(Object.values(reports).flatMap((all) => all.map((issue) => [shorten(issue.file), issue])));
  return (
    <Report value={report}>
      {byFile.size > 0 && (
        <Scroller label="Unreadable files" className={`flex max-h-44 shrink-0 flex-col gap-2 p-3 ${className}`}>
          {[...byFile].map(([file, { message }]) => (
            <Banner key={file} tone="bad" title="A file cannot be used" command="aweek doctor">
              <Sentence>{message.includes(file) ? shorten(message) : `${file}: ${shorten(message)}`}</Sentence>
            </Banner>
          ))}
        </Scroller>
      )}
      {children}
    </Report>
  );
}

/** Hands an answer's `issues`, if it has any, to the scope around it. The outermost one makes the scope. */
export function WithIssues({ of: answer, children }: { of: unknown; children?: ReactNode }): ReactNode {
  const report = useContext(Report);
  const id = useId();
  const issues = (answer as { issues?: readonly Issue[] } | null | undefined)?.issues;
  useLayoutEffect(() => {
    if (!report || !issues?.length) return;
    report((reports) => ({ ...reports, [id]: issues }));
    return () => report(({ [id]: _, ...others }) => others);
  }, [report, id, issues]);
  if (report) return children;
  return (
    <IssueScope>
      <WithIssues of={answer}>{children}</WithIssues>
    </IssueScope>
  );
}
