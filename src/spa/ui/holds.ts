import type { TaskView } from '../api-types.ts';

const HOLDS: Partial<Record<NonNullable<TaskView['waitsFor']>, string>> = {
  resume: 'agent paused',
  budget: 'out of budget',
  'team-budget': 'team limit',
  away: 'you are away',
  hours: 'outside working hours',
  owner: 'you are editing',
  quota: 'subscription reserved',
  outage: 'outage',
  machine: 'machine offline',
  mend: 'needs a fix',
};

/** In a few words, what keeps a task that is due from starting. Undefined for an ordinary wait, as for its turn. */
export function holdOf({ waitsFor }: Pick<TaskView, 'waitsFor'>): string | undefined {
  return waitsFor && HOLDS[waitsFor];
}
