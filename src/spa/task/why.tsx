// Why a task stands where it does, and the commands that move it on.

import { GlobeLock } from 'lucide-react';
import type { ReactNode } from 'react';
import { blockedHosts, describeUnoffered } from '../../core/task/grants.ts';
import type { ApprovalRequest } from '../../core/task/waiting-calls.ts';
import { partsOf } from '../../core/text/quote.ts';
import type { TaskDetails } from '../api-types.ts';
import { Command } from '../ui/command.tsx';
import { Scroller } from '../ui/layout.tsx';
import { Reason } from '../ui/sentence.tsx';
import { TaskReason, Verbatim } from './reason.tsx';

export function Why({ task, why, denials, approval, suggestion }: TaskDetails): ReactNode {
  const refused = task.cause === 'permission' || task.refused ? denials : [];
  return (
    <div className="flex flex-col gap-2 rounded-xl border bg-page px-4 py-3 text-soft">
      <TaskReason cause={task.cause}>{why.reason}</TaskReason>
      {describeUnoffered(refused).map((sentence) => (
        <p key={sentence} className="wrap-anywhere">
          {sentence}
        </p>
      ))}
      <BlockedHosts hosts={blockedHosts(denials)} />
      <Choices approval={approval} commands={[...refused.map(({ grant }) => grant), why.mend]} />
      {suggestion && <Reason>{suggestion.reason}</Reason>}
    </div>
  );
}

export function BlockedHosts({ hosts = [] }: { hosts?: string[] }): ReactNode {
  if (hosts.length === 0) return null;
  return (
    <div className="flex flex-wrap items-center gap-1.5 text-soft">
      <GlobeLock size={14} className="text-warn" />
      Blocked by the sandbox:
      <ul aria-label="Blocked hosts" className="flex min-w-0 flex-wrap gap-1">
        {hosts.map((host) => (
          <li key={host} className="wrap-anywhere rounded-md border px-1.5 font-medium text-xs leading-5">
            {host}
          </li>
        ))}
      </ul>
    </div>
  );
}

/** The exact calls that wait, and then each command once. One that another begins with is left to that. */
export function Choices({
  approval,
  commands,
}: {
  approval?: ApprovalRequest;
  commands: (string | undefined)[];
}): ReactNode {
  const all = [...new Set([...(approval?.commands ?? []), ...commands])].filter((command) => command !== undefined);
  const offered = all.filter((command) => command && !all.some((other) => other.startsWith(`${command} && `)));
  return (
    <>
      {approval && (
        <Scroller label="The exact call" className="flex max-h-72 flex-col gap-1">
          {partsOf(approval.text).map(({ text, isQuotation }, index) =>
            isQuotation ? (
              <Verbatim key={index}>{text}</Verbatim>
            ) : (
              <p key={index} className="wrap-anywhere whitespace-pre-wrap">
                {text}
              </p>
            ),
          )}
        </Scroller>
      )}
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {offered.map((command) => (
          <Command key={command}>{command}</Command>
        ))}
      </div>
    </>
  );
}
