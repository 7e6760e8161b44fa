// aweek's own calendar work: the daily digest, Monday's review and reminders, and the planning runs.
import { toMs } from '../../core/time/instant.ts';
import type { Environment } from '../../files/environment.ts';
import { readConfig } from '../../store/config.ts';
import type { Project } from '../../store/project.ts';
import { readChoreMarks } from '../../store/records/chores.ts';

/** Runs before a tick decides. Returns when the next chore is due. If none is due, it reads no agent's files. */
export async function doChores(project: Project, env: Environment, now: number): Promise<number> {
  const { timeZone, planningTime, digestTime } = readConfig(project);
  const settings = [timeZone, planningTime, digestTime].join();
  const marks = readChoreMarks(project);
  if (marks?.settings === settings && toMs(marks.at) <= now && now < toMs(marks.nextAt)) return toMs(marks.nextAt);
  const { doDueChores } = await import('./due-chores.ts');
  return project.transact((tx) => doDueChores(tx, env, marks, settings, now));
}
