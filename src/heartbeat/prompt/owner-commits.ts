// Tells a planning run what the owner has committed, so that it plans nothing that they have done.
import { AweekError } from '../../core/errors.ts';
import { gathered } from '../../core/review/review-page.ts';
import { clip, plural } from '../../core/text/text.ts';
import { toIso } from '../../core/time/instant.ts';
import { addWeeks, localDate, mondayOfWeek, weekAt } from '../../core/time/time.ts';
import { ownSubjects } from '../../git/history.ts';
import { type OnDamage, recentTasks } from '../../memory/recent-tasks.ts';
import { agentSlugs } from '../../store/records/agents.ts';
import type { Job } from '../job.ts';
import type { Part } from './part.ts';

const DEADLINE_SEC = 10;

/** From the start of the week under review, or of this one if that has yet to come. */
export function ownerCommits({ project, config, tickEnv, mask }: Job, reviewed: string, onDamage: OnDamage): Part {
  const current = weekAt(Date.now(), config.timeZone).key;
  const since = mondayOfWeek(reviewed < current ? reviewed : current, config.timeZone);
  return {
    heading: `What the owner has committed since ${localDate(since, config.timeZone)}, newest first:`,
    room: 650,
    async items() {
      const byAgents = agentSlugs(project)
        .flatMap((slug) => recentTasks(project, slug, addWeeks(current, 1), onDamage))
        .flatMap(({ change, start }) => (change ? { head: change.head, start: start?.commit ?? change.fork } : []));
      const checkout = { projectDir: project.dir, env: tickEnv, deadlineSec: DEADLINE_SEC };
      // A project need not be a repository, and a git that fails costs the run these notes and no more.
      const subjects = await ownSubjects(checkout, toIso(since), byAgents).catch((error: unknown) =>
        error instanceof AweekError ? [] : Promise.reject(error),
      );
      const each = gathered(subjects, (subject) => subject).map(
        ([subject, times]) => `${clip(mask(subject), 72)}${times}`,
      );
      return each.length > 0 ? [`${plural(subjects.length, 'commit')} in all`, ...each] : [];
    },
  };
}
