// A task's reason, with what it quotes in the form in which it was written.

import type { ReactNode } from 'react';
import type { Cause } from '../../core/task/task.ts';
import { Markdown } from '../ui/markdown.tsx';
import { Quotation, Reason } from '../ui/sentence.tsx';

const HAS_MARKDOWN = /\*\*|```|\]\(|^\s*([-*|]|\d+\.|#+) /m;

/** An agent's prose among aweek's sentences. Code in it keeps its backticks, so that it cannot pass for aweek's. */
export function Words({ children }: { children: string }): ReactNode {
  if (!HAS_MARKDOWN.test(children)) return <Quotation>{children}</Quotation>;
  return (
    <Quotation>
      <div className="[&_.prose]:text-sm [&_:not(pre)>code]:bg-transparent [&_:not(pre)>code]:p-0 [&_:not(pre)>code]:font-sans [&_:not(pre)>code]:text-sm [&_:not(pre)>code]:before:content-['`'] [&_:not(pre)>code]:after:content-['`'] [&_p]:whitespace-pre-line">
        <Markdown>{children}</Markdown>
      </div>
    </Quotation>
  );
}

/** What a program printed or is to be given, character for character. */
export function Verbatim({ children }: { children: string }): ReactNode {
  return (
    <Quotation>
      <pre className="whitespace-pre-wrap font-mono text-xs leading-5">{children}</pre>
    </Quotation>
  );
}

const QUOTES: Partial<Record<Cause, typeof Words>> = {
  question: Words,
  reported: Words,
  permission: Words,
  approval: Words,
  delegated: Words,
  'check-failed': Verbatim,
  'gate-fault': Verbatim,
};

export function TaskReason({ cause, children }: { cause?: Cause; children: string }): ReactNode {
  return <Reason quote={cause && QUOTES[cause]}>{children}</Reason>;
}
