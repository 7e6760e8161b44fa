// Lengths of time as people type them.
import { NUMBERS } from '../text/typed-text.ts';

const SECONDS_IN: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const TERM =
  /(\d{1,6}(?:\.\d+)?) ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)(?: and | |(?=\d)|$)/gy;

/** `an hour` as `1 hour`, and `two and a half days` as `2.5 days`. */
export function inDigits(words: string): string {
  return words
    .replace(/\b(?:a )?half (?:an? )?(?=[a-z])/, '0.5 ')
    .replace(/\b(?:a )?quarter of an? /, '0.25 ')
    .replace(/\ban? (?!half)/g, '1 ')
    .replace(/\b[a-z]+\b/g, (word) => String(NUMBERS.indexOf(word) + 1 || word))
    .replace(/(\d) and 0\.5 /, '$1.5 ')
    .replace(/(\d) ([a-z]+) and a half$/, '$1.5 $2');
}

/** `90s`, `1h30m`, `an hour and a half`, in seconds. Takes tidied text. Larger units come first, and each once. */
export function readLength(typed: string): number | undefined {
  const text = inDigits(typed);
  const terms = [...text.matchAll(TERM)];
  if (terms.length === 0 || terms.map(([whole]) => whole).join('') !== text) return undefined;
  let [seconds, larger] = [0, Number.POSITIVE_INFINITY];
  for (const [, count, name = ''] of terms) {
    const unit = SECONDS_IN[name.charAt(0)] ?? 0;
    if (unit >= larger) return undefined;
    [seconds, larger] = [seconds + Number(count) * unit, unit];
  }
  return Math.round(seconds);
}
