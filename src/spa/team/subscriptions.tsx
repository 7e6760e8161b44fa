import clsx from 'clsx';
import type { ReactNode } from 'react';
import { describeWindow } from '../../core/schedule/outage.ts';
import type { Team } from '../api-types.ts';
import { When } from '../time/clock.tsx';
import { Section } from '../ui/layout.tsx';

/** How much of each window the last run saw used. */
export function Subscriptions({ team: { subscriptions = [], reserveQuota } }: { team: Team }): ReactNode {
  const forAgents = 1 - reserveQuota / 100;
  return subscriptions.map(({ agents, windows }) => (
    <Section
      key={agents[0]}
      title="Subscription"
      aside={subscriptions.length > 1 ? `Of ${agents.join(', ')}` : 'As the last run saw it'}
    >
      <ul aria-label="Subscription" className="card flex flex-col gap-3 px-4 py-3 text-xs">
        {windows.map((window) => (
          <li key={window.name}>
            <p className="mb-1.5 text-faint">
              <span className="font-medium text-ink">{describeWindow(window)}</span>, resets:{' '}
              <When at={window.resetsAt} />
            </p>
            <div className="relative h-1.5 overflow-hidden rounded-full bg-selected">
              <div
                className={clsx('h-full', window.utilization >= forAgents ? 'bg-warn-fill' : 'bg-accent-fill')}
                style={{ width: `${Math.min(1, window.utilization) * 100}%` }}
              />
              {reserveQuota > 0 && (
                <span className="absolute inset-y-0 w-0.5 bg-ink" style={{ left: `${forAgents * 100}%` }} />
              )}
            </div>
          </li>
        ))}
        {reserveQuota > 0 && <li className="text-faint">{reserveQuota}% is kept for you</li>}
      </ul>
    </Section>
  ));
}
