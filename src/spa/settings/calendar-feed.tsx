import { type ReactNode, useState } from 'react';
import { FEED_PATH, type FeedAccess } from '../../core/feed.ts';
import { useFeed, useTeam } from '../data/queries.ts';
import { Command } from '../ui/command.tsx';
import { Section } from '../ui/layout.tsx';
import { Sentence } from '../ui/sentence.tsx';
import { Loaded } from '../ui/states.tsx';

/** The address of the calendar feed, under the name by which this browser reached the server. */
export function CalendarFeed(): ReactNode {
  const [agent, setAgent] = useState('');
  const agents = useTeam().data?.agents ?? [];
  const addressOf = ({ token = '' }: FeedAccess): string => {
    const url = new URL(FEED_PATH, location.origin);
    for (const [name, value] of Object.entries({ agent, token })) if (value) url.searchParams.set(name, value);
    return url.href;
  };
  return (
    <Section title="Calendar app">
      <Loaded query={useFeed()}>
        {(feed) => (
          <div className="card flex flex-col gap-3 px-4 py-3.5">
            <p className="text-soft">
              To see the tasks in your calendar app, add a calendar by subscription or “from URL”, and paste this
              address. The app must be able to reach this server, which one that fetches from the cloud may not.
            </p>
            <div className="flex flex-wrap items-start gap-2">
              <select
                aria-label="Whose tasks"
                value={agent}
                onChange={({ target }) => setAgent(target.value)}
                className="field max-w-44"
              >
                <option value="">The whole team</option>
                {agents.map(({ slug }) => (
                  <option key={slug}>{slug}</option>
                ))}
              </select>
              <Command>{addressOf(feed)}</Command>
            </div>
            {feed.token && (
              <p className="text-faint text-xs">
                Whoever has the address can read the tasks and their prompts, but not the rest of the dashboard.{' '}
                {!feed.lasts && (
                  <Sentence>It stops working when the server stops. Set `AWEEK_SERVE_TOKEN` to keep it.</Sentence>
                )}
              </p>
            )}
          </div>
        )}
      </Loaded>
    </Section>
  );
}
