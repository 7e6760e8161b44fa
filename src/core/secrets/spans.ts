// Replacing parts of a text that may overlap. `String.replace` would leave the end of the second part in view.

type Span = [start: number, end: number];

/** The pattern must be global. */
export function spansOf(text: string, pattern: RegExp): Span[] {
  const spans: Span[] = [];
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) spans.push([found.index, pattern.lastIndex]);
  return spans;
}

/** A match that starts inside another joins its span. The pattern must be global, and its matches limited in length. */
export function overlappingSpansOf(text: string, pattern: RegExp): Span[] {
  const spans: Span[] = [];
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    const last = spans.at(-1);
    if (last && found.index < last[1]) last[1] = Math.max(last[1], pattern.lastIndex);
    else spans.push([found.index, pattern.lastIndex]);
    pattern.lastIndex = found.index + 1;
  }
  return spans;
}

/** Spans that overlap are replaced as one. */
export function replaceSpans(text: string, spans: readonly Span[], replacement: string): string {
  let replaced = '';
  let reached = 0;
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    if (start >= reached) replaced += text.slice(reached, start) + replacement;
    reached = Math.max(reached, end);
  }
  return replaced + text.slice(reached);
}
