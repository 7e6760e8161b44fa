import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Link } from 'react-router';

interface PageProps {
  title: string;
  /** The pages above this one, as label and address. */
  trail?: [string, string][];
  actions?: ReactNode;
  /** The content begins with a bar of its own, so the title is only read out. */
  headless?: boolean;
  children: ReactNode;
}

export function Page({ title, trail = [], actions, headless, children }: PageProps): ReactNode {
  return (
    <>
      <title>{`${title} · aweek`}</title>
      <header className={headless ? 'sr-only' : 'flex h-12 shrink-0 items-center gap-1.5 border-b px-4 md:px-6'}>
        {trail.length > 0 && (
          <nav aria-label="Breadcrumb" className="flex shrink-0 items-center gap-1.5 text-base text-faint">
            {trail.map(([label, to]) => (
              <Link key={to} to={to} className="flex items-center gap-1.5 rounded hover:text-ink">
                <span className="max-w-24 truncate md:max-w-64">{label}</span>
                <ChevronRight size={14} />
              </Link>
            ))}
          </nav>
        )}
        <h1 className="mr-auto truncate font-semibold text-base">{title}</h1>
        {actions}
      </header>
      {children}
    </>
  );
}

/** The part of a page that scrolls. */
export function Body({ narrow, children }: { narrow?: boolean; children: ReactNode }): ReactNode {
  return (
    <Scroller label="Content" className="min-h-64 flex-1">
      <div className={clsx('mx-auto flex flex-col gap-6 p-4 md:p-6', narrow ? 'max-w-4xl' : 'max-w-7xl')}>
        {children}
      </div>
    </Scroller>
  );
}

/** It takes focus, so that the arrow keys scroll it in every browser. */
export function Scroller({ label, className, ...rest }: { label: string } & ComponentProps<'section'>): ReactNode {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
      tabIndex={0}
      className={clsx('relative overflow-auto -outline-offset-2', className)}
      {...rest}
    />
  );
}

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-2.5">
      <div className="flex items-baseline justify-between gap-4">
        <h2 className="shrink-0 font-semibold">{title}</h2>
        <div className="min-w-0 truncate text-faint text-xs">{aside}</div>
      </div>
      {children}
    </section>
  );
}

/** Names with their values. A row without a value is left out. */
export function Facts({ rows, className }: { rows: Record<string, ReactNode>; className?: string }): ReactNode {
  return (
    <dl className={clsx('grid grid-cols-[6.5rem_minmax(0,1fr)] gap-x-4 gap-y-2.5', className)}>
      {Object.entries(rows)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-faint">{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Figure({
  label,
  value,
  children,
}: {
  label: string;
  value: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="min-w-0 bg-card px-4 py-3.5">
      <dt className="text-faint text-xs">{label}</dt>
      <dd className="mt-1 flex items-center gap-2 font-semibold text-xl tracking-tight">{value}</dd>
      <dd className="mt-0.5 text-faint text-xs">{children}</dd>
    </div>
  );
}

export function Figures({ children }: { children: ReactNode }): ReactNode {
  return <dl className="card grid shrink-0 grid-cols-2 gap-px overflow-hidden bg-line lg:grid-cols-4">{children}</dl>;
}
