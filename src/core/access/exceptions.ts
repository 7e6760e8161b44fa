/** Begins an `ask` pattern that names what need not be asked about. */
export const EXCEPT = '!';

export function exceptedBy(pattern: string): string | undefined {
  return pattern.startsWith(EXCEPT) ? pattern.slice(EXCEPT.length).trim() : undefined;
}
