import clsx from 'clsx';
import { type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Command } from './command.tsx';
import { TONES, type Tone } from './status.tsx';

export interface MessageProps {
  title: ReactNode;
  icon?: LucideIcon;
  command?: string;
  children?: ReactNode;
}

export function Banner(props: MessageProps & { tone?: Tone }): ReactNode {
  const { icon: Icon = TriangleAlert, tone = 'warn', title, command, children } = props;
  return (
    <div className={clsx('flex gap-3 rounded-xl border border-current/20 bg-current/5 px-4 py-3', TONES[tone])}>
      <Icon size={16} className="mt-0.5" />
      <div className="flex min-w-0 flex-1 flex-wrap items-center justify-between gap-x-6 gap-y-2">
        <div className="min-w-0 grow basis-72">
          <p className="wrap-anywhere font-medium text-ink">{title}</p>
          <div className="wrap-anywhere text-soft">{children}</div>
        </div>
        {command && <Command className="bg-card!">{command}</Command>}
      </div>
    </div>
  );
}
