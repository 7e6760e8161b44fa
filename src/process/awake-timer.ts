const STEP_MS = 1000;

export interface AwakeTimer {
  /** Starts the count again. It is cheap enough to call for every event. */
  reset(): void;
  cancel(): void;
}

/**
 * A timeout that ignores time when the machine is asleep. It counts in short steps, and a sleep counts as two at most.
 */
export function awakeTimer(ms: number, onExpire: () => void, isPaused?: () => boolean): AwakeTimer {
  let left = ms;
  let counted = performance.now();
  let timer = setTimeout(step, Math.min(left, STEP_MS));

  function step(): void {
    const now = performance.now();
    if (!isPaused?.()) left -= Math.min(now - counted, 2 * STEP_MS);
    counted = now;
    if (left <= 0) onExpire();
    else timer = setTimeout(step, Math.min(left, STEP_MS));
  }

  return {
    reset() {
      left = ms;
      counted = performance.now();
    },
    cancel: () => clearTimeout(timer),
  };
}
