/** Moving one of these away loses an agent, its work or its spend. Backups keep the last sound version of each. */
const RESTORABLE = /^agents\/[^/]+(\.json$|\/(routines\.json$|runs\/|weekly-plans\/))/;
const FIX_OR_RESTORE = 'Fix the file, or run `aweek restore` for its last sound version.';

export const START_ANEW = 'run `aweek setup`, which keeps your agents and their work and starts the settings anew';

/** By path under the data folder. Undefined where the usual advice will do. */
export function adviceOnDamage(path: string): string | undefined {
  if (path === 'config.json') return `${FIX_OR_RESTORE} Or move it away and ${START_ANEW}.`;
  return RESTORABLE.test(path) ? `${FIX_OR_RESTORE} Or move it away, and lose what it holds.` : undefined;
}
