import { dayOfRun } from '../core/outcome/run.ts';
import { occurrenceMeant } from '../skills/routines/occurrences.ts';
import { agentSlugs } from '../store/records/agents.ts';
import { teamRoutines } from '../store/records/routines.ts';
import { agentName, taskId } from './define.ts';
import type { Session } from './session.ts';

const ID = /^(task|routine|plan(ning)?)-|[\da-f]{12}/;

/** The id of the only routine with that title. */
function routineTitled(cli: Session, typed: string): string | undefined {
  const [only, second] = teamRoutines(cli.project).filter(({ title }) => title.toLowerCase() === typed.toLowerCase());
  return second ? undefined : only?.id;
}

/** What a word on the command line names. What is neither an id nor a routine's title is taken for an agent. */
export function subjectOf(cli: Session, typed: string): { kind: 'agent' | 'task' | 'run'; name: string } {
  const slug = agentName(typed);
  if (agentSlugs(cli.project).includes(slug)) return { kind: 'agent', name: slug };
  const id = taskId(typed);
  const name = occurrenceMeant(cli.project, (!ID.test(id) && routineTitled(cli, id)) || id, Date.now());
  if (dayOfRun(name)) return { kind: 'run', name };
  return ID.test(name) ? { kind: 'task', name } : { kind: 'agent', name: slug };
}
