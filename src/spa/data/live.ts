import { type QueryClient, type QueryFilters, useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';

const RECONNECT_MS = 500;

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

    function connect(): void {
      disconnect();
      // A browser allows six connections to one host, so tabs out of sight give theirs back.
      if (document.hidden) return;
      stream = new EventSource('/api/events');
      stream.addEventListener('open', () => setConnected(true));
      stream.addEventListener('change', refreshAll);
      stream.addEventListener('transcript', refreshTranscript);
      // Left to itself, EventSource gives up for good on the 502 of a proxy.
      stream.addEventListener('error', () => {
        disconnect();
        setConnected(false);
        timer = window.setTimeout(connect, RECONNECT_MS);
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
