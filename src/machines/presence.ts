// Each machine says every few seconds that it is there, and what it offers. All times are the database's.
import { type Static, Type } from '@sinclair/typebox';
import manifest from '../../package.json' with { type: 'json' };
import { Access, RunnerName, Slug, Text } from '../core/fields.ts';
import { conforms } from '../core/validate.ts';
import type { Database } from './database.ts';

export const MAX_SLOTS = 32;
const ONLINE_FOR_SEC = 10;

/** Raise it with any change to protocol.ts that an older aweek would misread. */
const PROTOCOL = 1;
export const VERSION = `${manifest.version} (protocol ${PROTOCOL})`;

export const Facts = Type.Object({
  version: Text(100),
  slots: Type.Integer({ minimum: 1, maximum: MAX_SLOTS }),
  maxAccess: Access,
  /** The project of each run that it has. */
  running: Type.Array(Text(64), { maxItems: MAX_SLOTS }),
  /** The agent CLIs on its PATH. Absent until it has looked. */
  clis: Type.Optional(
    Type.Array(Type.Object({ runner: RunnerName, loggedIn: Type.Boolean(), unfit: Type.Optional(Text(1000)) })),
  ),
  hasLeft: Type.Optional(Type.Boolean()),
});
export type Facts = Static<typeof Facts>;

export interface Presence extends Facts {
  name: string;
  online: boolean;
  silentSec: number;
}

/** False if another machine has the name. `instance` stays the same when a worker is started again. */
export async function announce(database: Database, name: string, instance: string, facts: Facts): Promise<boolean> {
  const rows = await database.query(
    `INSERT INTO aweek.machines AS known VALUES ($1, $2, now(), $3)
     ON CONFLICT (name) DO UPDATE SET instance = $2, seen_at = now(), facts = $3
     WHERE known.instance = $2 OR known.facts ? 'hasLeft' OR known.seen_at < now() - interval '${ONLINE_FOR_SEC} seconds'
     RETURNING name`,
    [name, instance, facts],
  );
  return rows.length > 0;
}

export async function readPresence(database: Database): Promise<Presence[]> {
  const rows = await database.query<{ name: string; facts: unknown; silent: number }>(
    'SELECT name, facts, extract(epoch FROM now() - seen_at)::float8 AS silent FROM aweek.machines ORDER BY name LIMIT 1000',
  );
  return rows.flatMap(({ name, facts, silent }) => {
    if (!conforms(Slug, name) || !conforms(Facts, facts)) return [];
    return { ...facts, name, online: silent < ONLINE_FOR_SEC && !facts.hasLeft, silentSec: Math.max(0, silent) };
  });
}
