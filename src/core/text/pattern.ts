/** `*` matches anything, and a final ` *` also matches nothing, so `git log *` covers a bare `git log`. */
export function matchesPattern(pattern: string, text: string): boolean {
  if (pattern.endsWith(' *') && matchesPattern(pattern.slice(0, -2), text)) return true;
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/** Begins a pattern that is one exact line, in which `*` is only itself. */
export const EXACTLY = '=';

export function exactLine(pattern: string): string | undefined {
  return pattern.startsWith(EXACTLY) ? pattern.slice(EXACTLY.length).trim() : undefined;
}
