// One hook for each route of the API. Their types come from the server.
import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { FeedAccess } from '../../core/feed.ts';
import { api, type Reply, resultOf } from './client.ts';

/** With `steady`, the last answer stays on show while that for a new input loads. */
function hookFor<Result, Input = void>(
  name: string,
  ask: (input: Input) => Reply<Result>,
  { steady = false } = {},
): (input: Input) => UseQueryResult<Result> {
  return function useRoute(input) {
    return useQuery<Result>({
      queryKey: [name, input],
      queryFn: () => resultOf(ask(input)),
      placeholderData: steady ? keepPreviousData : undefined,
    });
  };
}

const agents = api.agents[':agent'];
const named = (agent: string): { agent: string } => ({ agent: encodeURIComponent(agent) });
const STEADY = { steady: true };

export const useTeam = hookFor('team', () => api.agents.$get({}));
export const useInbox = hookFor('inbox', () => api.inbox.$get({}));
export const useSettings = hookFor('settings', () => api.settings.$get({}));
export const useAgent = hookFor('agent', (agent: string) => agents.$get({ param: named(agent) }));
export const useStrategy = hookFor('strategy', (agent: string) => agents.strategy.$get({ param: named(agent) }));
export const useWeek = hookFor(
  'week',
  (query: { agent?: string; week?: string }) => api.calendar.$get({ query }),
  STEADY,
);
export const useRuns = hookFor(
  'runs',
  (query: { agent?: string; outcome?: string; day?: string; before?: string; partial?: string; limit: string }) =>
    api.runs.$get({ query }),
  STEADY,
);
export const useTask = hookFor('task', ({ id, agent }: { id: string; agent?: string }) =>
  api.tasks[':id'].$get({ param: { id: encodeURIComponent(id) }, query: { agent } }),
);
export const useDeliverables = hookFor(
  'deliverables',
  (query: { agent?: string; taskId?: string; limit?: string; offset?: string }) => api.deliverables.$get({ query }),
  STEADY,
);
export const useDeliverable = hookFor('deliverable', ({ agent, path }: { agent: string; path: string }) =>
  agents.deliverable.$get({ param: named(agent), query: { path, images: 'false' } }),
);
export const useSlack = hookFor('slack', () => api.slack.$get({}));
export const useRoutines = hookFor('routines', (agent: string) => agents.routines.$get({ param: named(agent) }));
export const useMemory = hookFor(
  'memory',
  (query: { agent?: string; until?: string }) => api.memory.$get({ query: { ...query, all: 'true' } }),
  STEADY,
);
export const useReview = hookFor(
  'review',
  (query: { agent?: string; week?: string }) => api.review.$get({ query }),
  STEADY,
);
export const useSearch = hookFor(
  'search',
  (query: { query: string; limit: string; offset: string }) => api.search.$get({ query }),
  STEADY,
);
export const useForecasts = hookFor('forecasts', (week: string) => api.forecasts.$get({ query: { week } }));
export const useUsage = hookFor('usage', (query: { by: string; from: string; to: string }) =>
  api.usage.$get({ query }),
);
export const useResults = hookFor(
  'results',
  (query: { states: string; offset: string; limit: string }) => api.results.$get({ query }),
  STEADY,
);
export const useResult = hookFor('result', ({ id, version }: { id: string; version?: string }) =>
  api.results[':id'].$get({ param: { id: encodeURIComponent(id) }, query: { version } }),
);
export const useFeed = hookFor('feed', () => fetch('/api/feed') as Reply<FeedAccess>);
