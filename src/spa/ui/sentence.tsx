// aweek's sentences, with their commands and an agent's quoted words set apart.
import clsx from 'clsx';
import { Fragment, type ReactNode } from 'react';
import { inline, partsOf } from '../../core/text/quote.ts';
import { printable } from '../../core/text/text.ts';

/** aweek's own words, in which backticks mark a command. */
function ownWords(words: string): ReactNode {
  return [...words.matchAll(/`([^`]+)`|[^`]+|`/g)].map(({ 0: text, 1: code, index }) =>
    code ? (
      <code key={index} className="font-mono text-[0.92em]">
        {code}
      </code>
    ) : (
      text
    ),
  );
}

/** One of aweek's sentences, within a line. What it quotes is never set as a command. */
export function Sentence({ children }: { children: string }): ReactNode {
  const parts = [...inline(children).matchAll(/(“[^”]*”)|[^“]+|“/g)];
  return parts.map(({ 0: text, 1: said, index }) => <Fragment key={index}>{said ?? ownWords(text)}</Fragment>);
}

/** An agent's words. */
export function Quotation({ children }: { children: ReactNode }): ReactNode {
  return (
    <blockquote
      className={clsx(
        'wrap-anywhere border-line-strong border-l-2 pl-3',
        typeof children === 'string' && 'whitespace-pre-wrap',
      )}
    >
      {children}
    </blockquote>
  );
}

interface ReasonProps {
  children: string;
  /** Draws each quotation. */
  quote?: (props: { children: string }) => ReactNode;
}

/** A reason in full, with its quotations set apart. */
export function Reason({ children, quote: Quote = Quotation }: ReasonProps): ReactNode {
  return partsOf(printable(children)).map(({ text, isQuotation }, index) => (
    <Fragment key={index}>
      {isQuotation ? (
        <Quote>{text}</Quote>
      ) : (
        text.split('\n').map((line) => (
          <p key={line} className="wrap-anywhere text-soft">
            <Sentence>{line}</Sentence>
          </p>
        ))
      )}
    </Fragment>
  ));
}
