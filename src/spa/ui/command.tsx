import clsx from 'clsx';
import { Check, Copy } from 'lucide-react';
import { Fragment, type ReactNode, useEffect, useRef, useState } from 'react';
import { inline, partsOf } from '../../core/text/quote.ts';
import { printable } from '../../core/text/text.ts';
import { pasteable } from './shell-words.ts';

interface CommandProps {
  children: string;
  className?: string;
  /** Its line breaks are the owner's own, inside quotes, and stay as they are. */
  multiline?: boolean;
}

/** The dashboard changes nothing. Where the owner would act, it shows the command. */
export function Command({ children, className, multiline }: CommandProps): ReactNode {
  const line = (multiline ? children.split('\n') : [children]).map(pasteable).join('\n');
  const [copied, setCopied] = useState(false);
  const code = useRef<HTMLElement>(null);
  useEffect(() => {
    const timer = copied ? setTimeout(() => setCopied(false), 2000) : undefined;
    return () => clearTimeout(timer);
  }, [copied]);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(line);
      setCopied(true);
    } catch {
      // Plain http to another machine, as from a phone, has no clipboard API.
      if (code.current) getSelection()?.selectAllChildren(code.current);
      setCopied(document.execCommand('copy'));
    }
  }

  return (
    <div className={clsx('relative flex w-fit max-w-full items-start rounded-lg border bg-muted pl-2.5', className)}>
      <code
        ref={code}
        className="wrap-anywhere min-w-0 whitespace-pre-wrap py-1.5 text-left font-mono text-soft text-xs"
      >
        {line}
      </code>
      <button type="button" onClick={copy} aria-label={`Copy ${line}`} className="icon-button ml-1 size-7">
        {copied ? <Check size={13} className="text-good" /> : <Copy size={13} />}
      </button>
      <span aria-live="polite" className="sr-only">
        {copied && 'Copied'}
      </span>
    </div>
  );
}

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
