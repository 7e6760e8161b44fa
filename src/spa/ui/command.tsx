import clsx from 'clsx';
import { Check, Copy } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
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
