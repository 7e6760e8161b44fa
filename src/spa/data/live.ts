import { type QueryClient, type QueryFilters, useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';

const RECONNECT_MS = 500;
/** The server speaks every 15 s. One that is suspended, or behind a dead network, says nothing and closes nothing. */
const LONGEST_SILENCE_MS = 25_000;

/** A server that wants another token answers this page's address with the page that asks for it. */
async function reloadIfTurnedAway(): Promise<void> {
  const answer = await fetch(location.href, { method: 'HEAD' }).catch(() => undefined);
  if (answer?.status === 401) location.reload();
}

/** Changes that come during a refresh are met by one more, so a busy project neither starves a page nor is missed. */
function refresher(cache: QueryClient, filters: QueryFilters): () => Promise<void> {
  let wanted = false;
  let busy = false;
  return async () => {
    wanted = true;
    if (busy) return;
    busy = true;
    while (wanted) {
      // An answer that is on its way may be older than the change.
      await cache.refetchQueries({ ...filters, fetchStatus: 'fetching' }, { cancelRefetch: false });
      wanted = false;
      await cache.invalidateQueries(filters);
    }
    busy = false;
  };
}

/** Keeps every query current, and tells whether the server is there. */
export function useLiveUpdates(): boolean {
  const cache = useQueryClient();
  const [connected, setConnected] = useState(true);
  useEffect(() => {
    const refreshAll = refresher(cache, {});
    const refreshTranscript = refresher(cache, { queryKey: ['transcript'] });
    let stream: EventSource | undefined;
    let timer: number | undefined;

    function disconnect(): void {
      stream?.close();
      clearTimeout(timer);
    }

    function lose(): void {
      disconnect();
      setConnected(false);
      timer = window.setTimeout(connect, RECONNECT_MS);
    }

    function expectNews(): void {
      clearTimeout(timer);
      timer = window.setTimeout(lose, LONGEST_SILENCE_MS);
    }

    function connect(): void {
      disconnect();
      // A browser allows six connections to one host, so tabs out of sight give theirs back.
      if (document.hidden) return;
      stream = new EventSource('/api/events');
      stream.addEventListener('open', () => setConnected(true));
      expectNews();
      stream.addEventListener('change', expectNews);
      stream.addEventListener('change', refreshAll);
      stream.addEventListener('transcript', refreshTranscript);
      // Left to itself, EventSource gives up for good on the 502 of a proxy.
      stream.addEventListener('error', () => {
        // It closes by itself only when something answered, and refused.
        if (stream?.readyState === EventSource.CLOSED) void reloadIfTurnedAway();
        lose();
      });
    }

    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      document.removeEventListener('visibilitychange', connect);
      disconnect();
    };
  }, [cache]);
  return connected;
}
