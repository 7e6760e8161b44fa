import { Unplug } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useMemo } from 'react';
import { useLocation, useSearchParams } from 'react-router';
import { useLiveUpdates } from '../data/live.ts';
import { useTeam } from '../data/queries.ts';
import { TimeZone } from '../time/clock.tsx';
import { assignHues, Hues } from '../ui/agent-mark.tsx';
import { useMedia } from '../ui/media.ts';
import { Loaded, Loading } from '../ui/states.tsx';
import { Boundary } from './boundary.tsx';
import { useCloseSheet } from './close-sheet.ts';
import { Sidebar, TabBar, TopBar } from './navigation.tsx';
import { useScrollMemory } from './scroll-memory.ts';
import { hasSheet } from './sheet-links.tsx';

const Sheets = lazy(() => import('./sheets.tsx'));

/** What surrounds every page. A page waits for the team, which brings the project's zone and the agents' colours. */
export function Frame({ children }: { children: ReactNode }): ReactNode {
  const connected = useLiveUpdates();
  const team = useTeam();
  const wide = useMedia('(min-width: 48rem)');
  const [params] = useSearchParams();
  const { key } = useLocation();
  const closeSheet = useCloseSheet();
  useScrollMemory();
  const agents = team.data?.agents;
  const hues = useMemo(() => assignHues(agents?.map(({ slug }) => slug) ?? []), [agents]);

  return (
    <Hues value={hues}>
      <div className="flex h-dvh flex-col md:flex-row">
        <a href="#page" className="button fixed -top-10 left-2 z-50 focus:top-2">
          Skip to the page
        </a>
        {wide ? <Sidebar team={team.data} connected={connected} /> : <TopBar team={team.data} />}
        <main
          id="page"
          tabIndex={-1}
          className="relative flex min-h-0 min-w-0 flex-1 flex-col overflow-y-auto border-y bg-page outline-none md:my-2 md:mr-2 md:rounded-xl md:border md:shadow-card"
        >
          <div role="status" className="shrink-0">
            {!connected && (
              <p className="flex items-center gap-2 border-b bg-warn/8 px-4 py-2 text-warn md:px-6">
                <Unplug size={14} />
                The server is away, so this may be out of date. Reconnecting…
              </p>
            )}
          </div>
          <Loaded query={team}>
            {({ timeZone }) => (
              <TimeZone value={timeZone}>
                <Boundary connected={connected} place={key}>
                  <Suspense fallback={<Loading />}>{children}</Suspense>
                  <Suspense>{hasSheet(params) && <Sheets onClose={closeSheet} />}</Suspense>
                </Boundary>
              </TimeZone>
            )}
          </Loaded>
        </main>
        {!wide && <TabBar />}
      </div>
    </Hues>
  );
}
