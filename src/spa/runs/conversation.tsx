import clsx from 'clsx';
import { ChevronRight, Info, Lock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { describeDenial } from '../../core/task/grants.ts';
import { clip, printable } from '../../core/text/text.ts';
import { gistOf } from '../../core/text/tool-call.ts';
import type { RunView } from '../api-types.ts';
import { useShortPaths } from '../data/short-paths.ts';
import type { Line } from '../data/transcript.ts';
import { Clock } from '../time/clock.tsx';
import { Avatar } from '../ui/agent-mark.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { LOOKS, StatusIcon } from '../ui/status.tsx';
import { formatInput, type ToolUse, type Turn, toolName, turnsOf } from './turns.ts';

export function Conversation({ run, lines }: { run: RunView; lines: Line[] }): ReactNode {
  const shorten = useShortPaths();
  return (
    <ol aria-label="Transcript" className="flex flex-col gap-1.5">
      {turnsOf(lines).map((turn) => (
        <li key={turn.key} className={turn.type === 'text' ? 'my-2.5' : 'md:ml-11'}>
          {turn.type === 'tool' ? (
            <Tool use={turn} live={!run.outcome} shorten={shorten} />
          ) : (
            <Said turn={turn} agent={run.agent} />
          )}
        </li>
      ))}
    </ol>
  );
}

function Said({ turn, agent }: { turn: Exclude<Turn, ToolUse>; agent: string }): ReactNode {
  if (turn.type === 'denial') {
    return (
      <p className="wrap-anywhere flex gap-2 rounded-lg bg-warn/8 px-2.5 py-1.5 text-warn">
        <Lock size={14} className="mt-0.75" />
        It was not allowed to {describeDenial(turn)}
      </p>
    );
  }
  if (turn.type === 'note') {
    return (
      <p className="wrap-anywhere flex gap-2 px-2.5 py-1.5 text-faint">
        <Info size={14} className="mt-0.75" />
        {turn.text}
      </p>
    );
  }
  if (turn.type === 'prompt') {
    return (
      <Fold name="Prompt" gist="What aweek told the agent">
        {() => <Markdown>{turn.text}</Markdown>}
      </Fold>
    );
  }
  return (
    <div className="flex gap-3">
      <span className="max-md:hidden">
        <Avatar slug={agent} size="medium" />
      </span>
      <div className="min-w-0 flex-1">
        <p className="mb-0.5 flex items-baseline gap-2 text-faint text-xs">
          <span className="font-semibold text-ink text-sm">{turn.subagent ? `A subagent of ${agent}` : agent}</span>
          <Clock at={turn.at} />
        </p>
        <Markdown>{turn.text}</Markdown>
      </div>
    </div>
  );
}

interface ToolProps {
  use: ToolUse;
  /** Whether a result may still come. */
  live: boolean;
  shorten(text: string): string;
}

function Tool({ use: { call, result }, live, shorten }: ToolProps): ReactNode {
  const look = result ? result.isError && LOOKS.failed : live && LOOKS['in-progress'];
  const name = call ? toolName(call.tool) : 'Result';
  const gist = clip(shorten(printable(call ? gistOf(call.input) : (result?.output ?? ''))), 200);
  return (
    <Fold name={call?.subagent ? `Subagent: ${name}` : name} gist={gist} mark={look && <StatusIcon look={look} />}>
      {() => (
        <>
          {call && <pre className="verbatim">{formatInput(call.input)}</pre>}
          {result?.output && (
            <pre className={clsx('verbatim bg-transparent p-0', result.isError && 'text-bad')}>{result.output}</pre>
          )}
        </>
      )}
    </Fold>
  );
}

/** What is folded is not rendered until it is opened. */
function Fold({
  name,
  gist,
  mark,
  children,
}: {
  name: string;
  gist: string;
  mark?: ReactNode;
  children: () => ReactNode;
}): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <div className="rounded-lg border bg-card">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex h-8 w-full items-center gap-2 rounded-lg px-2.5 text-left hover:bg-muted/60"
      >
        <ChevronRight size={14} className={clsx('text-faint', open && 'rotate-90')} />
        <span className="max-w-1/2 shrink-0 truncate font-medium first-letter:uppercase">{name}</span>{' '}
        <span className="mr-auto truncate text-faint text-xs">{gist}</span>
        {mark}
      </button>
      {open && <div className="flex flex-col gap-3 border-t p-3">{children()}</div>}
    </div>
  );
}
