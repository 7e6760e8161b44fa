// What a page shows in place of its content: that it is loading, empty or in trouble.

import type { UseQueryResult } from '@tanstack/react-query';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { AweekError } from '../../core/errors.ts';
import type { MessageProps } from './banner.tsx';
import { Command } from './command.tsx';
import { WithIssues } from './issues.tsx';
import { Sentence } from './sentence.tsx';

export function Empty({ icon: Icon = TriangleAlert, title, command, children }: MessageProps): ReactNode {
  return (
    <div className="m-auto flex min-w-0 max-w-lg flex-col items-center px-4 py-14 text-center">
      <span className="card mb-4 flex size-10 items-center justify-center text-faint">
        <Icon size={18} />
      </span>
      <h2 className="wrap-anywhere font-semibold text-base">{title}</h2>
      <p className="mt-1 max-w-full text-balance text-faint">{children}</p>
      {command && <Command className="mt-4">{command}</Command>}
    </div>
  );
}

/** What stands in for a card that has no rows. */
export function Nothing({ children }: { children: ReactNode }): ReactNode {
  return <p className="rounded-xl border border-line-strong/70 border-dashed px-4 py-3.5 text-faint">{children}</p>;
}

export function Loading(): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="flex flex-col gap-3 p-6 motion-safe:animate-pulse">
      <div className="h-4 w-40 rounded bg-muted" />
      <div className="h-20 rounded-xl bg-muted" />
      <div className="h-20 rounded-xl bg-muted" />
    </div>
  );
}

export function Failure({ error }: { error: Error }): ReactNode {
  return (
    <div role="alert" className="flex flex-1">
      {error instanceof AweekError ? (
        <Empty title={error.message}>
          <Sentence>{error.hint}</Sentence>
        </Empty>
      ) : (
        <Empty title="The server does not answer" command="aweek serve">
          This page comes back by itself once the server runs again.
        </Empty>
      )}
    </div>
  );
}

/**
 * What was loaded stays on show while the server is away. A refusal, as for an agent that is gone, replaces it.
 * The files in an answer's `issues` are named at the top of the page.
 */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}): ReactNode {
  if (query.data !== undefined && !(query.error instanceof AweekError))
    return <WithIssues of={query.data}>{children(query.data)}</WithIssues>;
  return query.error ? <Failure error={query.error} /> : <Loading />;
}
