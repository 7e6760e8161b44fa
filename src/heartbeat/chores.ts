import type { Environment } from '../runners/runner.ts';
import type { Project } from '../store/project.ts';

/** Calendar work of aweek's own, done before a tick decides. Returns when it next falls due. */
export async function doChores(_project: Project, _env: Environment, _now: number): Promise<number | undefined> {
  return undefined;
}
