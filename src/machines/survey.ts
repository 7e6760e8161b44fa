// Home's look at the other machines, and what the scheduler is to make of it.
import type { AweekError } from '../core/errors.ts';
import type { Explanation } from '../core/schedule/explain.ts';
import type { Machine } from '../core/schedule/state.ts';
import { asName } from '../core/text/quote.ts';
import { SECOND, toIso } from '../core/time/instant.ts';
import type { Environment } from '../files/environment.ts';
import { Database, explainFailure } from './database.ts';
import { requireDatabaseUrl } from './database-url.ts';
import { type Presence, readPresence, VERSION } from './presence.ts';

export interface Survey {
  present: Presence[];
  /** Why nothing is known of any machine. */
  failure?: AweekError;
}

/** It never rejects. */
export async function survey(env: Environment): Promise<Survey> {
  let database: Database | undefined;
  try {
    database = new Database(requireDatabaseUrl(env));
    return { present: await readPresence(database) };
  } catch (error) {
    return { present: [], failure: explainFailure(error) };
  } finally {
    database?.close();
  }
}

/** Nothing, if it can take runs. */
export function whyAway(name: string, { present, failure }: Survey): Explanation | undefined {
  const machine = present.find((each) => each.name === name);
  if (failure)
    return {
      reason: failure.message,
      mend: failure.code === 'ENO_DATABASE' ? 'aweek machines connect' : 'aweek doctor',
    };
  const mend = 'aweek machines';
  if (!machine)
    return {
      reason: `No worker named ${name} has connected. Start one there with \`aweek work --name ${name}\`.`,
      mend,
    };
  if (!machine.online) return { reason: `${name} is offline.`, mend };
  if (machine.version === VERSION) return undefined;
  return {
    reason: `${name} has aweek ${asName(machine.version)}, and the project has ${VERSION}. Install the same on both.`,
    mend,
  };
}

export function asScheduled(
  found: Survey,
  { names, before, projectId }: { names: readonly string[]; before: readonly Machine[]; projectId: string },
): Machine[] {
  return names.map((name) => {
    const {
      slots = 0,
      maxAccess = 'read',
      running = [],
      silentSec = 0,
    } = found.present.find((each) => each.name === name) ?? {};
    const away = whyAway(name, found);
    if (!away) return { name, slots: Math.max(0, slots - running.filter((id) => id !== projectId).length), maxAccess };
    const since =
      before.find((each) => each.name === name)?.away?.since ?? toIso(Math.round(Date.now() - silentSec * SECOND));
    return { name, slots: 0, maxAccess, away: { ...away, since } };
  });
}
