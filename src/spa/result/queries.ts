import { api } from '../data/client.ts';
import { hookFor } from '../data/queries.ts';

export const useResults = hookFor(
  'results',
  (query: { states: string; offset: string; limit: string }) => api.results.$get({ query }),
  { steady: true },
);
export const useResult = hookFor('result', ({ id, version }: { id: string; version?: string }) =>
  api.results[':id'].$get({ param: { id: encodeURIComponent(id) }, query: { version } }),
);
