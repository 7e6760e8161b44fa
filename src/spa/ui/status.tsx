// Every state has a shape and a word as well as a colour.
import clsx from 'clsx';
import {
  Ban,
  Check,
  Circle,
  CircleDashed,
  CirclePause,
  CircleQuestionMark,
  CircleX,
  CloudOff,
  CornerDownRight,
  Gauge,
  Hand,
  Hourglass,
  LoaderCircle,
  type LucideIcon,
  Repeat,
  ShieldCheck,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Run } from '../../core/outcome/run.ts';
import type { AgentSummary, TaskView } from '../api-types.ts';
import { holdOf } from './holds.ts';

export const TONES = {
  plain: 'text-faint',
  accent: 'text-accent',
  good: 'text-good',
  warn: 'text-warn',
  bad: 'text-bad',
} as const;
export type Tone = keyof typeof TONES;

export interface Look {
  label: string;
  icon: LucideIcon;
  tone: Tone;
}

export const LOOKS = {
  verified: { label: 'Verified', icon: ShieldCheck, tone: 'good' },
  unconfirmed: { label: 'Unconfirmed', icon: CircleQuestionMark, tone: 'warn' },
  completed: { label: 'Finished', icon: Check, tone: 'plain' },
  'in-progress': { label: 'Running', icon: LoaderCircle, tone: 'accent' },
  pending: { label: 'Planned', icon: Circle, tone: 'plain' },
  draft: { label: 'Draft', icon: CircleDashed, tone: 'plain' },
  held: { label: 'Held', icon: CirclePause, tone: 'warn' },
  waiting: { label: 'Waiting', icon: Hourglass, tone: 'plain' },
  blocked: { label: 'Needs you', icon: Hand, tone: 'warn' },
  failed: { label: 'Failed', icon: CircleX, tone: 'bad' },
  skipped: { label: 'Skipped', icon: Ban, tone: 'plain' },
  interrupted: { label: 'Interrupted', icon: CirclePause, tone: 'warn' },
} satisfies Record<string, Look>;

export const SOURCE_LOOKS = {
  routine: { label: 'Routine', icon: Repeat, tone: 'plain' },
  inbox: { label: 'Delegated', icon: CornerDownRight, tone: 'plain' },
} satisfies Record<string, Look>;

export const AGENT_LOOKS: Record<AgentSummary['state'], Look> = {
  running: LOOKS['in-progress'],
  idle: { label: 'Idle', icon: Circle, tone: 'plain' },
  paused: { label: 'Paused', icon: CirclePause, tone: 'warn' },
  'out-of-budget': { label: 'Out of budget', icon: Gauge, tone: 'bad' },
  outage: { label: 'Outage', icon: CloudOff, tone: 'warn' },
  held: { label: 'Held', icon: TriangleAlert, tone: 'bad' },
};

export function taskLook(
  task: Pick<TaskView, 'status' | 'verified' | 'unconfirmed' | 'waitsFor'> & { draft?: boolean },
): Look {
  if (task.draft) return LOOKS.draft;
  if (task.status === 'pending' && holdOf(task)) return LOOKS.held;
  if (task.unconfirmed) return LOOKS.unconfirmed;
  return LOOKS[task.status === 'completed' && task.verified ? 'verified' : task.status];
}

export function runLook({ outcome, check, unconfirmed }: Pick<Run, 'outcome' | 'check' | 'unconfirmed'>): Look {
  if (unconfirmed) return LOOKS.unconfirmed;
  // A run is history: its question may have been answered since.
  if (outcome === 'blocked') return { ...LOOKS.blocked, label: 'Blocked' };
  return LOOKS[outcome === 'completed' && check?.passed ? 'verified' : (outcome ?? 'in-progress')];
}

export function Glyph({ look, size = 14, className }: { look: Look; size?: number; className?: string }): ReactNode {
  const spins = look.icon === LoaderCircle && 'motion-safe:animate-spin';
  return <look.icon size={size} strokeWidth={2.25} className={clsx(TONES[look.tone], spins, className)} />;
}

/** The shape alone, with the word for those who cannot see it. */
export function StatusIcon({ look, size, className }: Parameters<typeof Glyph>[0]): ReactNode {
  return (
    <span role="img" aria-label={look.label} title={look.label} className={clsx('inline-flex', className)}>
      <Glyph look={look} size={size} />
    </span>
  );
}

export function Badge({ look }: { look: Look }): ReactNode {
  return (
    <span
      className={clsx(
        'inline-flex h-5.5 w-fit shrink-0 items-center gap-1.5 whitespace-nowrap rounded-full bg-current/8 pr-2 pl-1.5 font-medium text-xs',
        TONES[look.tone],
      )}
    >
      <Glyph look={look} size={12} />
      {look.label}
    </span>
  );
}
