// A browser restores only the window's scroll position, and here it is areas inside the window that scroll.
import { useLayoutEffect } from 'react';
import { useLocation, useNavigationType } from 'react-router';
import { visitAt } from './visits.ts';

/** Scroll events do not bubble. */
const EARLY = { capture: true, passive: true };

function scrollingAreas(): Map<string, Element> {
  const areas = [...document.querySelectorAll('main, section[tabindex][aria-label]')];
  return new Map(areas.map((area) => [area.getAttribute('aria-label') ?? area.tagName, area]));
}

/** After Back, Forward or a reload, scrolls each area to where it was, as soon as its content reaches that far. */
export function useScrollMemory(): void {
  const location = useLocation();
  const isReturn = useNavigationType() === 'POP';
  useLayoutEffect(() => {
    const visit = visitAt(location);
    const pending = new Map(isReturn ? Object.entries(visit.scrolled ?? {}) : []);

    function restore(): void {
      if (pending.size === 0) return;
      for (const [label, area] of scrollingAreas()) {
        const top = pending.get(label);
        if (top === undefined) continue;
        area.scrollTop = top;
        if (Math.abs(area.scrollTop - top) < 1) pending.delete(label);
      }
    }

    function remember(): void {
      const now = [...scrollingAreas()].map(([label, area]) => [label, area.scrollTop]);
      visit.scrolled = Object.fromEntries([...now, ...pending]);
    }

    const growth = new MutationObserver(restore);
    if (pending.size > 0) growth.observe(document.body, { childList: true, subtree: true });
    restore();
    remember();
    const giveUp = (): void => pending.clear();
    const listeners = { scroll: remember, click: remember, wheel: giveUp, keydown: giveUp, pointerdown: giveUp };
    for (const [event, listener] of Object.entries(listeners)) addEventListener(event, listener, EARLY);
    return () => {
      growth.disconnect();
      for (const [event, listener] of Object.entries(listeners)) removeEventListener(event, listener, EARLY);
    };
  }, [location, isReturn]);
}
