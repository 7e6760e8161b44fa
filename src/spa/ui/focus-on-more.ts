import { useLayoutEffect, useRef } from 'react';

const CONTROLS = 'a[href], button, summary';

/**
 * New items appear before the button that asked for them, so Tab would skip them.
 * Call the result with the index of the first new item: it takes the focus once `shown` changes and it is there.
 */
export function useFocusOnMore(items: () => ArrayLike<Element> | undefined, shown: unknown): (index: number) => void {
  const wanted = useRef<number>(undefined);
  useLayoutEffect(() => {
    const item = wanted.current === undefined ? undefined : items()?.[wanted.current];
    if (!(item instanceof HTMLElement)) return;
    wanted.current = undefined;
    const control = item.matches(CONTROLS) ? item : item.querySelector<HTMLElement>(CONTROLS);
    if (!control) item.tabIndex = -1;
    (control ?? item).focus({ preventScroll: true });
  }, [shown]);
  return (index) => {
    wanted.current = index;
  };
}
