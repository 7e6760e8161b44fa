import { AweekError } from '../../core/errors.ts';
import type { Run } from '../../core/outcome/run.ts';
import type { Environment } from '../../files/environment.ts';
import type { Project } from '../../store/project.ts';
import { findRun } from '../../store/records/runs.ts';
import { loadMask } from '../../store/secrets.ts';

/** The run, never an argument, decides which agent is calling. Its input is masked before anything can store it. */
export function admitAgent<Input>(project: Project, env: Environment, input: Input): { run: Run; input: Input } {
  const run = findRun(project, env.AWEEK_RUN_ID ?? '');
  if (!run || run.outcome) {
    throw new AweekError(
      'EAGENT_ONLY',
      'This is a tool for an agent, and no run is under way here.',
      "List the owner's operations with `aweek exec`.",
    );
  }
  return { run, input: loadMask(project, env)(input) };
}
