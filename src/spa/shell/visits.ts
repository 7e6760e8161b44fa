// What is remembered of each entry in the tab's history. It outlasts a reload.
import type { Location } from 'react-router';

export interface Visit {
  /** How far each scrolling area was scrolled, by its label. */
  scrolled?: Record<string, number>;
  /** On an entry with a sheet: how many entries back the page lies that the sheets were opened on. */
  sheetsDeep?: number;
}

const STORAGE_KEY = 'aweek-visits';
const MOST_KEPT = 100;

function load(): [string, Visit][] {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '[]');
  } catch {
    return [];
  }
}

// Every entry that was loaded from its address has the key `default`, and one that is loaded anew has no past.
const isNew = performance
  .getEntriesByType('navigation')
  .some((entry) => (entry as PerformanceNavigationTiming).type === 'navigate');
const visits = new Map(load());
if (isNew) visits.delete(`default ${location.pathname}${location.search}`);
addEventListener('pagehide', () => sessionStorage.setItem(STORAGE_KEY, JSON.stringify([...visits].slice(-MOST_KEPT))));

/** The record to read and change. */
export function visitAt({ key, pathname, search }: Location): Visit {
  const name = `${key} ${pathname}${search}`;
  const visit = visits.get(name) ?? {};
  visits.set(name, visit);
  return visit;
}
