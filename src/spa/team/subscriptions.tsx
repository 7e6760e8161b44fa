import type { ReactNode } from 'react';
import { describeWindow } from '../../core/schedule/outage.ts';
import type { Team } from '../api-types.ts';
import { When } from '../time/clock.tsx';

/** How much of each window the last run saw used. */
export function Subscriptions({ team: { subscriptions = [], reserveQuota } }: { team: Team }): ReactNode {
  return subscriptions.map(({ agents, windows }) => (
    <ul
      key={agents[0]}
      aria-label="Subscription"
      className="flex flex-wrap items-center gap-x-6 gap-y-1 text-faint text-xs"
    >
      <li className="font-medium">Subscription{subscriptions.length > 1 && ` of ${agents.join(', ')}`}</li>
      {windows.map((window) => (
        <li key={window.name} className="flex items-center gap-2">
          <meter
            aria-hidden
            className="w-20"
            value={window.utilization}
            high={1 - (reserveQuota || 10) / 100}
            optimum={0}
          />
          <span>
            {describeWindow(window)}, resets: <When at={window.resetsAt} />
          </span>
        </li>
      ))}
      {reserveQuota > 0 && <li>{reserveQuota}% is kept for you</li>}
    </ul>
  ));
}
