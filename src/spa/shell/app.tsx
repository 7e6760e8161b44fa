// The server answers only the addresses in its whitelist, so a new first segment here needs a line in serve/pages.ts.
import { lazy, type ReactNode } from 'react';
import { Navigate, Route, Routes } from 'react-router';
import { ActivityPage } from '../activity/activity.tsx';
import { CalendarPage } from '../calendar/calendar.tsx';
import { useTeam } from '../data/queries.ts';
import { DeliverablesPage } from '../deliverables/deliverables.tsx';
import { TeamPage } from '../team/team-page.tsx';
import { Frame } from './frame.tsx';
import { NotFound } from './not-found.tsx';

const AgentPage = lazy(() => import('../agent/agent-page.tsx'));
const ResultsPage = lazy(() => import('../result/results-page.tsx'));
const ResultPage = lazy(() => import('../result/result-page.tsx'));
const RunPage = lazy(() => import('../runs/run-page.tsx'));
const SearchPage = lazy(() => import('../search/search-page.tsx'));
const UsagePage = lazy(() => import('../usage/usage-page.tsx'));
const SettingsPage = lazy(() => import('../settings/settings-page.tsx'));

export function App(): ReactNode {
  return (
    <Frame>
      <Routes>
        <Route index element={<Navigate to="/agents" replace />} />
        <Route path="agents" element={<TeamPage />} />
        <Route path="agents/:slug" element={<Navigate to="calendar" replace />} />
        <Route path="agents/:slug/:tab" element={<AgentPage />} />
        <Route path="agents/:slug/runs/:id" element={<RunPage />} />
        <Route path="results" element={<ResultsPage />} />
        <Route path="results/:id" element={<ResultPage />} />
        <Route path="calendar" element={<CalendarPage />} />
        <Route path="activity" element={<ActivityPage />} />
        <Route path="deliverables" element={<DeliverablesPage />} />
        <Route path="strategy" element={<FirstAgent tab="strategy" />} />
        <Route path="profile" element={<FirstAgent tab="profile" />} />
        <Route path="usage" element={<UsagePage />} />
        <Route path="search" element={<SearchPage />} />
        <Route path="settings" element={<SettingsPage />} />
        <Route path="*" element={<NotFound />} />
      </Routes>
    </Frame>
  );
}

function FirstAgent({ tab }: { tab: string }): ReactNode {
  const first = useTeam().data?.agents[0];
  return <Navigate to={first ? `/agents/${first.slug}/${tab}` : '/agents'} replace />;
}
