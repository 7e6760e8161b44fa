// Telling an `ask` that the owner has configured from one that OpenCode comes with.
import { matchesPattern } from '../../core/text/pattern.ts';

export interface Rule {
  permission: string;
  pattern: string;
  action: string;
}

/** OpenCode asks about these in addition to the call itself. aweek's own rules already cover them. */
export const EXTRA_PERMISSIONS = /^(external_directory|doom_loop)$/;

const BUILT_IN_ASKS = ['*.env', '*.env.*'];

export function mayBeBuiltIn(permission: string, text: string): boolean {
  return permission === 'read' && BUILT_IN_ASKS.some((pattern) => matchesPattern(pattern, text));
}

/** What the owner's rules say of a call. The last match decides, and OpenCode's own come first. */
export function ownersRuling(rules: readonly Rule[], permission: string, text: string): string | undefined {
  const rule = rules.findLast(
    (each) => matchesPattern(each.permission, permission) && matchesPattern(each.pattern, text),
  );
  const builtIn = BUILT_IN_ASKS.map((pattern) =>
    rules.find((each) => each.permission === 'read' && each.pattern === pattern),
  );
  return builtIn.includes(rule) ? undefined : rule?.action;
}
