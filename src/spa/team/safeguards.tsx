import { ShieldCheck, ShieldOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentSummary, Team } from '../api-types.ts';
import { When } from '../time/clock.tsx';
import { AgentName } from '../ui/agent-mark.tsx';
import { Command } from '../ui/command.tsx';
import { FoldedList } from '../ui/folded-list.tsx';
import { Section } from '../ui/layout.tsx';

const NOTE = 'card flex flex-wrap items-center justify-between gap-x-6 gap-y-2 px-4 py-3 text-soft';

function describeReach({ sandbox, access }: AgentSummary): string {
  if (!sandbox) return access === 'shell' ? 'Not sandboxed: it has shell access' : 'Not sandboxed';
  return sandbox.hosts.length > 0 ? `Its commands reach ${sandbox.hosts.join(', ')}` : 'Its commands reach no host';
}

export function Sandbox({ agents }: { agents: AgentSummary[] }): ReactNode {
  const confined = agents.filter(({ sandbox }) => sandbox).length;
  if (confined === 0)
    return (
      <Section title="Sandbox">
        <div className={NOTE}>
          <p>No agent's commands run in the sandbox.</p>
          {agents.some(({ access }) => access !== 'shell') && <Command>aweek setup --sandbox</Command>}
        </div>
      </Section>
    );
  return (
    <Section title="Sandbox" aside={`On for ${confined} of ${agents.length}`}>
      <FoldedList room={5}>
        {agents.map((agent) => (
          <li key={agent.slug} className="flex items-start gap-3 px-4 py-2.5">
            <span className="flex w-28 shrink-0 font-medium">
              <AgentName slug={agent.slug} />
            </span>
            {agent.sandbox ? (
              <ShieldCheck size={14} className="mt-0.75 text-good" />
            ) : (
              <ShieldOff size={14} className="mt-0.75 text-faint" />
            )}
            <p className="wrap-anywhere min-w-0 text-soft">{describeReach(agent)}</p>
          </li>
        ))}
      </FoldedList>
    </Section>
  );
}

export function Backup({ backup: { lastAt } }: Pick<Team, 'backup'>): ReactNode {
  return (
    <Section title="Backup">
      <div className={NOTE}>
        {lastAt ? (
          <p>
            Last backup: <When at={lastAt} />
          </p>
        ) : (
          <p>There is no backup yet. The next heartbeat takes one.</p>
        )}
        <Command>{lastAt ? 'aweek backup list' : 'aweek backup'}</Command>
      </div>
    </Section>
  );
}
