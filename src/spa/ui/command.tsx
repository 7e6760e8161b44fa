import clsx from 'clsx';
import { Check, Copy } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { pasteable } from './shell-words.ts';

/** The dashboard changes nothing. Where the owner would act, it shows the command. */
export function Command({ children, className }: { children: string; className?: string }): ReactNode {
  const line = pasteable(children);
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

/** One of aweek's own sentences, in which backticks mark a command. */
export function Sentence({ children }: { children: string }): ReactNode {
  return [...children.matchAll(/`([^`]+)`|[^`]+|`/g)].map(({ 0: text, 1: code, index }) =>
    code ? (
      <code key={index} className="font-mono text-[0.92em]">
        {code}
      </code>
    ) : (
      text
    ),
  );
}
