import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import { Link } from 'react-router';

/** One of several views of a page. */
export function ChoiceLink({ isChosen, ...rest }: { isChosen: boolean } & ComponentProps<typeof Link>): ReactNode {
  return (
    <Link
      aria-current={isChosen}
      className={clsx('button', isChosen && 'border-line-strong bg-selected text-ink')}
      {...rest}
    />
  );
}
