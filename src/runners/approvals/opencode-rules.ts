// Telling an `ask` that the owner has configured from one that OpenCode comes with.
import { matchesPattern } from '../../core/text/pattern.ts';

export interface Rule {
  permission: string;
  pattern: string;
  action: string;
}

/** These come on top of a call's own question, and aweek's rules already say where a call may reach. */
export const BESIDE_THE_CALL = /^(external_directory|doom_loop)$/;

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
