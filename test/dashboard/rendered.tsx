// The whole dashboard in jsdom, in front of an API whose answers the test gives.
import '@testing-library/jest-dom/vitest';
import { QueryClientProvider } from '@tanstack/react-query';
import { act, cleanup, configure, render, screen, within } from '@testing-library/react';
import { MemoryRouter, useLocation } from 'react-router';
import { onTestFinished, vi } from 'vitest';
import { newTask } from '../../src/core/task/task.ts';
import { createCache } from '../../src/spa/data/client.ts';
import { App } from '../../src/spa/shell/app.tsx';

// It catches a hang. The first wait in a run also covers compiling a lazy page.
configure({ asyncUtilTimeout: 120_000 });

/** A Wednesday, 13:30 in Berlin. */
export const NOW = '2026-12-23T12:30:00Z';

const counts = {
  total: 0,
  pending: 0,
  waiting: 0,
  blocked: 0,
  completed: 0,
  failed: 0,
  skipped: 0,
  verified: 0,
  unconfirmed: 0,
  draft: 0,
};

export const anAgent = (slug: string, { tasks = {}, budget = {}, ...more } = {}) => ({
  slug,
  description: `The ${slug}`,
  runner: 'claude',
  access: 'edit',
  state: 'idle',
  tasks: { ...counts, ...tasks },
  budget: { limit: 2_000_000, used: 0, usdLimit: 0, usedUsd: 0, ...budget },
  ...more,
});

export const aTeam = (more = {}) => ({
  projectDir: '/home/owner/shop',
  week: '2026-W52',
  timeZone: 'Europe/Berlin',
  heartbeat: { state: 'healthy', lastTickAt: NOW, reason: 'It ticked.' },
  outages: [],
  spent: { tokens: 0, usd: 0 },
  hasRun: true,
  backup: {},
  issues: [],
  agents: [anAgent('writer')],
  ...more,
});

export const aTask = (title: string, more = {}) =>
  newTask({
    id: `task-${title}`,
    agent: 'writer',
    week: '2026-W52',
    source: 'plan',
    author: 'owner',
    createdAt: NOW,
    title,
    prompt: 'Do it.',
    ...more,
  });

export const aRun = (more = {}) => ({
  id: 'run-1',
  agent: 'writer',
  taskId: 'task-Guide',
  title: 'Guide',
  runner: 'claude',
  access: 'edit',
  startedAt: NOW,
  spend: [],
  tokens: 12_500,
  costUsd: 0.25,
  ...more,
});

export const region = async (name: string) => within(await screen.findByRole('region', { name }));

/** An answer is keyed by its path after `/api/`. It may be a function of the query, and one with `error` is a refusal. */
export function showDashboard(address: string, given: Record<string, unknown> = {}, { wide = true } = {}) {
  const answers: Record<string, unknown> = {
    agents: aTeam(),
    inbox: { items: [] },
    feed: { lasts: true },
    deliverables: { deliverables: [] },
    slack: { status: 'off', message: 'There are no tokens.', warnings: [] },
    ...given,
  };
  const streams = new Set<EventTarget>();
  class Stream extends EventTarget {
    constructor() {
      super();
      streams.add(this);
    }
    close = () => streams.delete(this);
  }
  onTestFinished(() => {
    cleanup();
    vi.useRealTimers();
    vi.unstubAllGlobals();
  });
  vi.useFakeTimers({ now: new Date(NOW), toFake: ['Date'] });
  vi.stubGlobal('EventSource', Stream);
  vi.stubGlobal('matchMedia', (query: string) =>
    Object.assign(new EventTarget(), { matches: wide && query.includes('width') }),
  );
  vi.stubGlobal(
    'ResizeObserver',
    class {
      observe() {}
      disconnect() {}
    },
  );
  vi.stubGlobal('fetch', async (path: string) => {
    const { pathname, searchParams } = new URL(path, 'http://127.0.0.1');
    const answer = answers[pathname.slice('/api/'.length)];
    const body = await (typeof answer === 'function' ? answer(Object.fromEntries(searchParams)) : answer);
    return Response.json(body, { status: body.error ? 404 : 200 });
  });

  const shown = {
    answers,
    address,
    announce: (event = 'change') =>
      act(async () => [...streams].map((stream) => stream.dispatchEvent(new Event(event)))),
  };
  function Address() {
    const { pathname, search } = useLocation();
    shown.address = pathname + search;
    return null;
  }
  render(
    <QueryClientProvider client={createCache()}>
      <MemoryRouter initialEntries={[address]}>
        <App />
        <Address />
      </MemoryRouter>
    </QueryClientProvider>,
  );
  return shown;
}
