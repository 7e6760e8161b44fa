// A team as its files describe it: what the owner chose, and nothing that has happened since.

export type Fields = Readonly<Record<string, unknown>>;

export interface Team<Settings = Fields, Agent = Fields, Routine = Fields> {
  /** Absent when the files say nothing of the project's settings. */
  settings?: Settings;
  /** By slug. */
  agents: ReadonlyMap<string, Agent>;
  /** By name, which is the agent's slug and the file's name: `writer/weekly-notes`. */
  routines: ReadonlyMap<string, Routine>;
}

export const ownerOf = (routine: string): string => routine.slice(0, routine.indexOf('/'));
export const fileNameOf = (routine: string): string => routine.slice(routine.indexOf('/') + 1);

export const isSame = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

/** A copy of a JSON value with `change` applied to each string. */
export function mapText<Value>(value: Value, change: (text: string) => string): Value {
  const revive = (_: string, each: unknown): unknown => (typeof each === 'string' ? change(each) : each);
  return value === undefined ? value : JSON.parse(JSON.stringify(value), revive);
}

/** The names, each after those that it follows. `refuse` gets the names that form a circle. */
export function inRunningOrder(
  routines: ReadonlyMap<string, { after?: readonly string[] }>,
  refuse: (circle: string[]) => Error,
): string[] {
  const ordered = new Set<string>();
  const visit = (name: string, path: string[]): void => {
    if (path.includes(name)) throw refuse([...path.slice(path.indexOf(name)), name]);
    if (ordered.has(name) || !routines.has(name)) return;
    for (const earlier of routines.get(name)?.after ?? []) visit(earlier, [...path, name]);
    ordered.add(name);
  };
  for (const name of routines.keys()) visit(name, []);
  return [...ordered];
}
