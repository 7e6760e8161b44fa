import { dayOfRun } from '../core/outcome/run.ts';
import { occurrenceMeant } from '../skills/routines/occurrences.ts';
import { agentSlugs } from '../store/records/agents.ts';
import { agentName, taskId } from './define.ts';
import type { Session } from './session.ts';

/** What a word on the command line names. Ids begin with their kind; whatever else is typed is taken for an agent. */
export function subjectOf(cli: Session, typed: string): { kind: 'agent' | 'task' | 'run'; name: string } {
  const slug = agentName(typed);
  if (agentSlugs(cli.project).includes(slug)) return { kind: 'agent', name: slug };
  const name = occurrenceMeant(cli.project, taskId(typed), Date.now());
  if (dayOfRun(name)) return { kind: 'run', name };
  return /^(task|routine|plan(ning)?)-|[\da-f]{12}/.test(name) ? { kind: 'task', name } : { kind: 'agent', name: slug };
}
