import { CirclePause, CloudOff, DatabaseBackup } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Team } from '../api-types.ts';
import { When } from '../time/clock.tsx';
import { Banner } from '../ui/banner.tsx';
import { Sentence } from '../ui/sentence.tsx';
import { HEARTBEATS } from './glance.tsx';
import { SlackState } from './slack-state.tsx';

/** Whatever keeps work from starting, each with its fix. */
export function Troubles({ team: { heartbeat, outages, away, backup } }: { team: Team }): ReactNode {
  const look = HEARTBEATS[heartbeat.state];
  return (
    <div className="flex flex-col gap-2 empty:hidden">
      {heartbeat.state !== 'healthy' && (
        <Banner
          icon={look.icon}
          tone={look.tone}
          title={`The heartbeat is ${look.label.toLowerCase()}`}
          command={heartbeat.mend}
        >
          <Sentence>{heartbeat.reason}</Sentence>
        </Banner>
      )}
      {away && (
        <Banner icon={CirclePause} tone="warn" title="You are away" command="aweek away --end">
          Scheduled work waits until: <When at={away.until} />.
        </Banner>
      )}
      {outages.map(({ reason, agents: parked, since, resetsAt, mend }) => (
        <Banner key={parked[0]} icon={CloudOff} title={reason} command={mend}>
          Work for {parked.join(', ')} waits until it is back. Since: <When at={since} />.
          {resetsAt && (
            <>
              {' '}
              Resets: <When at={resetsAt} />.
            </>
          )}
        </Banner>
      ))}
      {backup.failure && (
        <Banner icon={DatabaseBackup} title="The last backup failed" command="aweek backup">
          <Sentence>{backup.failure}</Sentence>
        </Banner>
      )}
      <SlackState onlyTrouble />
    </div>
  );
}
