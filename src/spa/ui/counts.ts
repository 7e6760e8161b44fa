/** `1 failed, 2 blocked`. A zero is left out, and no line breaks after a number. */
export function listCounts(counts: Record<string, number>): string {
  return Object.entries(counts)
    .flatMap(([word, count]) => (count > 0 ? `${count}\u00a0${word}` : []))
    .join(', ');
}
