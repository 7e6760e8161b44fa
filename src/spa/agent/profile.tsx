import type { ReactNode } from 'react';
import { formatTokens, formatUsd } from '../../core/budget/usage.ts';
import type { AgentDetails } from '../api-types.ts';
import { useAgent } from '../data/queries.ts';
import { When } from '../time/clock.tsx';
import { BudgetBar } from '../ui/budget-bar.tsx';
import { Command } from '../ui/command.tsx';
import { Body, Facts, Section } from '../ui/layout.tsx';
import { Document } from '../ui/markdown.tsx';
import { aweek } from '../ui/shell-words.ts';
import { Loaded, Nothing } from '../ui/states.tsx';
import { Routines } from './routines.tsx';

const ACCESS = {
  read: 'Read: the project and the web',
  edit: 'Edit: also writes inside the project',
  shell: 'Shell: also runs commands',
};

export function Profile({ agent: slug }: { agent: string }): ReactNode {
  return (
    <Loaded query={useAgent(slug)}>
      {(agent) => (
        <Body>
          <div className="grid items-start gap-6 lg:grid-cols-[3fr_2fr]">
            <div className="flex min-w-0 flex-col gap-6">
              <Section
                title="Identity"
                aside={
                  agent.identity && (agent.identity.scope === 'user' ? 'Yours, in every project' : 'Of this project')
                }
              >
                {agent.identity ? (
                  <Document path={agent.identity.path}>{agent.identity.systemPrompt}</Document>
                ) : (
                  <Nothing>Its identity file is missing.</Nothing>
                )}
              </Section>
              <Routines agent={slug} />
            </div>
            <div className="flex min-w-0 flex-col gap-6">
              <Section title="Settings">
                <Settings agent={agent} />
              </Section>

              <Section title="Manage">
                <Command>{aweek(agent.settings.pause ? 'resume' : 'pause', slug)}</Command>
                <Command>{aweek('top-up', slug)}</Command>
                <Command>{aweek('run', slug)}</Command>
              </Section>
            </div>
          </div>
        </Body>
      )}
    </Loaded>
  );
}

function patterns(list: string[] = []): ReactNode {
  return list.length > 0 && <pre className="verbatim">{list.join('\n')}</pre>;
}

function Settings({
  agent: { description, runnerTitle, model, access, budget, settings, sandbox, workingHours, fallbacks = [] },
}: {
  agent: AgentDetails;
}): ReactNode {
  return (
    <Facts
      className="card p-4"
      rows={{
        Description: description,
        Runner: runnerTitle,
        Model: model ?? `${runnerTitle} chooses`,
        Fallback: fallbacks.length > 0 && fallbacks.map((each) => <p key={each}>{each}</p>),
        Access: sandbox && access === 'edit' ? 'Writes inside the project' : ACCESS[access],
        Sandbox: sandbox
          ? 'On: any command runs inside it'
          : access === 'shell'
            ? 'It does not hold shell access'
            : 'Off',
        Hosts: sandbox && (patterns(sandbox.hosts) || 'None'),
        'Also reads': patterns(settings.readPaths),
        Allowed: patterns(settings.allow),
        Denied: patterns(settings.deny),
        'Asks first': patterns(settings.ask),
        Trusts: settings.trusts?.join(', '),
        Isolation: settings.isolation === 'worktree' && 'A git worktree of its own',
        Hours: workingHours && `${workingHours}${settings.workingHours ? '' : " (the team's)"}`,
        'Holds off': !!settings.yieldMinutes && `For ${settings.yieldMinutes} min after you change a file`,
        Machines: settings.machines?.join(', then '),
        Reviewer: settings.reviewer,
        Drafts: settings.autoApprove ? 'Approved by themselves when they fit' : 'Wait for your approval',
        'Weekly limit': [
          budget.limit > 0 ? `${formatTokens(budget.limit)} tokens` : 'No token limit',
          budget.usdLimit > 0 && formatUsd(budget.usdLimit),
        ]
          .filter(Boolean)
          .join(', '),
        'Task limit': !!settings.taskTokenLimit && `${formatTokens(settings.taskTokenLimit)} tokens`,
        'This week': <BudgetBar budget={budget} />,
        Hired: <When at={settings.hiredAt} />,
      }}
    />
  );
}
