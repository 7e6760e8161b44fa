// What changes between two states of a team, field by field.
import { type Fields, isSame, type Team } from './team.ts';
import { widens } from './widening.ts';

export interface FieldChange {
  field: string;
  from?: unknown;
  to?: unknown;
  /** `command` says that aweek will run the new value in a shell. */
  caution?: 'command' | 'widens';
}

export interface TeamChange {
  kind: 'settings' | 'agent' | 'routine';
  name: string;
  action: 'add' | 'change' | 'remove';
  fields: FieldChange[];
}

/** A `verify` that only names files runs nothing. */
export function isCommand(field: string, value: unknown): boolean {
  if (field === 'verify' && typeof value === 'object')
    return value !== null && 'command' in value && value.command !== undefined;
  return value !== undefined && ['gate', 'verify', 'worktreeSetup'].includes(field);
}

function fieldChanges(before: Fields, after: Fields): FieldChange[] {
  return Object.keys({ ...after, ...before }).flatMap((field): FieldChange[] => {
    const [from, to] = [before[field], after[field]];
    if (isSame(from, to)) return [];
    return [
      { field, from, to, caution: isCommand(field, to) ? 'command' : widens(field, from, to) ? 'widens' : undefined },
    ];
  });
}

function changesAmong(
  kind: TeamChange['kind'],
  before: ReadonlyMap<string, Fields>,
  after: ReadonlyMap<string, Fields>,
): TeamChange[] {
  return [...new Set([...after.keys(), ...before.keys()])].flatMap((name): TeamChange[] => {
    const [from, to] = [before.get(name), after.get(name)];
    if (!to) return [{ kind, name, action: 'remove', fields: [{ field: 'title', from: from?.title }] }];
    const fields = fieldChanges(from ?? {}, to);
    return fields.length > 0 ? [{ kind, name, action: from ? 'change' : 'add', fields }] : [];
  });
}

export function differenceOf(before: Team, after: Team): TeamChange[] {
  const settingsOf = ({ settings = {} }: Team): Map<string, Fields> => new Map([['', settings]]);
  return [
    ...changesAmong('settings', settingsOf(before), settingsOf(after)),
    ...changesAmong('agent', before.agents, after.agents),
    ...changesAmong('routine', before.routines, after.routines),
  ];
}
