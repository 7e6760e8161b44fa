// What a page shows in place of its content: that it is loading, empty or in trouble.

import type { UseQueryResult } from '@tanstack/react-query';
import clsx from 'clsx';
import { type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { AweekError } from '../../core/errors.ts';
import { useShortPaths } from '../data/short-paths.ts';
import { Command, Sentence } from './command.tsx';
import { TONES, type Tone } from './status.tsx';

interface MessageProps {
  title: ReactNode;
  icon?: LucideIcon;
  command?: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon = TriangleAlert, title, command, children }: MessageProps): ReactNode {
  return (
    <div className="m-auto flex max-w-lg flex-col items-center px-4 py-14 text-center">
      <span className="card mb-4 flex size-10 items-center justify-center text-faint">
        <Icon size={18} />
      </span>
      <h2 className="font-semibold text-base">{title}</h2>
      <p className="mt-1 max-w-full text-balance text-faint">{children}</p>
      {command && <Command className="mt-4">{command}</Command>}
    </div>
  );
}

export function Banner(props: MessageProps & { tone?: Tone }): ReactNode {
  const { icon: Icon = TriangleAlert, tone = 'warn', title, command, children } = props;
  return (
    <div className={clsx('flex gap-3 rounded-xl border border-current/20 bg-current/5 px-4 py-3', TONES[tone])}>
      <Icon size={16} className="mt-0.5" />
      <div className="flex min-w-0 flex-1 flex-wrap items-center justify-between gap-x-6 gap-y-2">
        <div className="min-w-0 grow basis-72">
          <p className="wrap-anywhere font-medium text-ink">{title}</p>
          <div className="wrap-anywhere text-soft">{children}</div>
        </div>
        {command && <Command className="bg-card!">{command}</Command>}
      </div>
    </div>
  );
}

/** Files that cannot be read, each by its path. */
export function BrokenFiles({ issues }: { issues: readonly { file: string; message: string }[] }): ReactNode {
  const shorten = useShortPaths();
  return issues.map(({ file, message }) => (
    <Banner key={file + message} tone="bad" title="A file cannot be used" command="aweek doctor">
      <Sentence>{shorten(message.includes(file) ? message : `${file}: ${message}`)}</Sentence>
    </Banner>
  ));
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

/** What was loaded stays on show while the server is away. A refusal, as for an agent that is gone, replaces it. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}): ReactNode {
  if (query.data !== undefined && !(query.error instanceof AweekError)) return children(query.data);
  return query.error ? <Failure error={query.error} /> : <Loading />;
}
