import clsx from 'clsx';
import {
  Activity,
  CalendarDays,
  ChartColumn,
  FileText,
  GitPullRequestArrow,
  type LucideIcon,
  Search,
  Settings,
  Users,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, NavLink } from 'react-router';
import type { Team } from '../api-types.ts';
import { useInbox } from '../data/queries.ts';
import { agentLook } from '../team/agent-look.ts';
import { AgentName } from '../ui/agent-mark.tsx';
import { StatusIcon } from '../ui/status.tsx';
import { ThemeSwitch } from './theme-switch.tsx';

type Place = [label: string, to: string, icon: LucideIcon];

const PAGES: Place[] = [
  ['Team', '/agents', Users],
  ['Results', '/results', GitPullRequestArrow],
  ['Calendar', '/calendar', CalendarDays],
  ['Activity', '/activity', Activity],
  ['Deliverables', '/deliverables', FileText],
  ['Usage', '/usage', ChartColumn],
];
const TOOLS: Place[] = [
  ['Search', '/search', Search],
  ['Settings', '/settings', Settings],
];
const ITEM =
  'flex h-8 shrink-0 items-center gap-2.5 rounded-lg px-2 font-medium text-soft -outline-offset-2 hover:bg-selected/60 aria-[current=page]:bg-selected aria-[current=page]:text-ink';

function Brand({ team }: { team?: Team }): ReactNode {
  return (
    <Link
      to="/agents"
      title={team?.projectDir}
      className="mr-auto flex h-8 min-w-0 max-w-full items-center gap-2 rounded-lg px-1.5"
    >
      <img src="/favicon.svg" alt="" className="size-5" />
      <span className="font-semibold text-base tracking-tight">aweek</span>
      <span className="truncate text-faint">{team?.projectDir.split('/').at(-1)}</span>
    </Link>
  );
}

function WaitingCount({ className }: { className: string }): ReactNode {
  const count = useInbox().data?.items.length;
  if (!count) return null;
  return (
    <span
      className={clsx(
        'min-w-4 rounded-full bg-accent px-1 text-center font-semibold text-2xs text-on-accent',
        className,
      )}
    >
      {count}
      <span className="sr-only"> waiting for you</span>
    </span>
  );
}

export function Sidebar({ team, connected }: { team?: Team; connected: boolean }): ReactNode {
  return (
    <header className="flex w-54 shrink-0 flex-col gap-3 px-2.5 pt-4 pb-2.5">
      <Brand team={team} />
      <nav aria-label="Pages" className="flex flex-col gap-px">
        {[...PAGES, ...TOOLS].map(([label, to, Icon]) => (
          <NavLink key={to} to={to} end={to === '/agents'} className={ITEM}>
            <Icon size={16} className="text-faint" />
            {label}
            {to === '/agents' && <WaitingCount className="ml-auto" />}
          </NavLink>
        ))}
      </nav>
      <nav aria-label="Agents" className="relative flex min-h-0 flex-1 flex-col gap-px overflow-y-auto">
        {!!team?.agents.length && <p className="px-2 pt-2 pb-1 font-medium text-faint text-xs">Agents</p>}
        {team?.agents.map((agent) => (
          <NavLink key={agent.slug} to={`/agents/${agent.slug}`} className={ITEM}>
            <AgentName slug={agent.slug} />
            {agent.state !== 'idle' && <StatusIcon look={agentLook(agent)} size={13} className="ml-auto" />}
          </NavLink>
        ))}
      </nav>
      <div className="flex items-center gap-2 pl-2.5 text-faint text-xs">
        <span className={clsx('size-1.5 rounded-full', connected ? 'bg-good' : 'bg-warn')} />
        <span className="mr-auto">{connected ? 'Live' : 'Not connected'}</span>
        <ThemeSwitch />
      </div>
    </header>
  );
}

export function TopBar({ team }: { team?: Team }): ReactNode {
  return (
    <header className="flex h-11 shrink-0 items-center gap-1 pr-2 pl-2.5">
      <Brand team={team} />
      {TOOLS.map(([label, to, Icon]) => (
        <NavLink key={to} to={to} aria-label={label} className="icon-button aria-[current=page]:text-accent">
          <Icon size={16} />
        </NavLink>
      ))}
      <ThemeSwitch />
    </header>
  );
}

export function TabBar(): ReactNode {
  return (
    <nav aria-label="Pages" className="flex shrink-0 px-1 pb-[env(safe-area-inset-bottom)]">
      {PAGES.map(([label, to, Icon]) => (
        <NavLink
          key={to}
          to={to}
          className="relative flex h-13 flex-auto flex-col items-center justify-center gap-0.5 font-medium text-2xs text-faint -outline-offset-2 aria-[current=page]:text-accent"
        >
          <Icon size={18} />
          {label}
          {to === '/agents' && <WaitingCount className="absolute top-1 left-1/2 ml-2" />}
        </NavLink>
      ))}
    </nav>
  );
}
