// A watcher's output: one JSON object a line, each with a stable `key`.
import { clip } from '../text/text.ts';

export const MAX_ITEMS = 10_000;
/** Twice what one output can hold, so that forgetting never needs to touch a key that is still printed. */
const MAX_HANDLED = 2 * MAX_ITEMS;
const MAX_ITEM_TEXT = 4000;
const BATCH_TEXT = 16_000;
const BATCH_ITEMS = 50;

export interface WatchItem {
  key: string;
  line: string;
}

function keyOf(line: string): string | undefined {
  try {
    const { key } = JSON.parse(line) as { key?: unknown };
    // A number keeps its digits as printed: two 64-bit ids may be the same double.
    if (typeof key === 'number')
      return Number.isSafeInteger(key) ? String(key) : /"key"\s*:\s*([^,}\s]+)/.exec(line)?.[1];
    return typeof key === 'string' && key ? key : undefined;
  } catch {
    return undefined;
  }
}

export function looksWatched(output: string): boolean {
  return keyOf(output.trimStart().split('\n', 1)[0] ?? '') !== undefined;
}

/** Each key once, or the flaw that keeps the output from being trusted. */
export function readItems(output: string): WatchItem[] | { flaw: string } {
  const items = new Map<string, WatchItem>();
  for (const [index, text] of output.split('\n').entries()) {
    const line = text.trim();
    if (!line) continue;
    const key = keyOf(line);
    if (key === undefined) return { flaw: `line ${index + 1} is not a JSON object with a "key": ${clip(line, 200)}` };
    if (!items.has(key)) items.set(key, { key, line });
    if (items.size > MAX_ITEMS) return { flaw: `it printed more than the limit of ${MAX_ITEMS} keys.` };
  }
  return [...items.values()];
}

/** The first items that fit one prompt. The rest stay new, for the next run. */
export function firstBatch(items: readonly WatchItem[], mask: (text: string) => string): WatchItem[] {
  let room = BATCH_TEXT;
  return items
    .slice(0, BATCH_ITEMS)
    .map(({ key, line }) => ({ key, line: clip(mask(line), MAX_ITEM_TEXT) }))
    .filter(({ line }) => {
      room -= line.length;
      return room >= 0;
    });
}

/** Past the limit, the oldest keys that the watcher no longer prints are forgotten. */
export function forgetOldest(handled: readonly string[], printed: ReadonlySet<string>): string[] {
  let excess = handled.length - MAX_HANDLED;
  return handled.filter((key) => printed.has(key) || excess-- <= 0);
}
