// What a week's results cost: every run of their tasks and of their reviews, in whichever week it ran.
import { spendOf } from '../core/budget/budget.ts';
import { dayOfRun, type Run } from '../core/outcome/run.ts';
import type { Cost } from '../core/review/acceptance.ts';
import type { Task } from '../core/task/task.ts';
import { addWeeks } from '../core/time/time.ts';
import type { Files } from '../store/files.ts';
import { agentSlugs } from '../store/records/agents.ts';
import { runsOfDay } from '../store/records/runs.ts';
import { readWeek, storedWeeks } from '../store/records/tasks.ts';
import { LOOK_BACK_WEEKS, type OnDamage, unlessDamaged } from './recent-tasks.ts';

interface Reviews {
  /** The reviewers' tasks, by the agent and id of the task that each judged. */
  of: Map<string, Task[]>;
  /** The agents whose weeks could all be read. */
  known: Set<string>;
}

/** A task names only its latest review, so the others are found from the reviewers' side. */
function readReviews(files: Files, week: string): Reviews {
  const reviews: Reviews = { of: new Map(), known: new Set(agentSlugs(files)) };
  // A task that is run before its week is reviewed before it too.
  const [first, last] = [addWeeks(week, -1), addWeeks(week, LOOK_BACK_WEEKS)];
  for (const slug of [...reviews.known]) {
    const doubt = (): void => void reviews.known.delete(slug);
    const tasks = unlessDamaged(() => storedWeeks(files, slug), doubt)
      .filter((each) => each >= first && each <= last)
      .flatMap((each) => unlessDamaged(() => readWeek(files, slug, each).tasks, doubt));
    for (const task of tasks) {
      const key = task.reviews && `${task.reviews.agent}/${task.reviews.id}`;
      if (key) reviews.of.set(key, [...(reviews.of.get(key) ?? []), task]);
    }
  }
  return reviews;
}

/** Each file is read once, however many results are priced. */
export function resultCosts(files: Files, week: string): (result: Task, onDamage: OnDamage) => Cost {
  const days = new Map<string, Map<string, Run>>();
  let reviews: Reviews | undefined;

  function runOf(slug: string, id: string, onDamage: OnDamage): Run | undefined {
    const day = dayOfRun(id);
    if (!day) return undefined;
    const read = (): Run[] => unlessDamaged(() => runsOfDay(files, slug, day), onDamage);
    const runs = days.get(`${slug}/${day}`) ?? new Map(read().map((run) => [run.id, run]));
    days.set(`${slug}/${day}`, runs);
    return runs.get(id);
  }

  return (result, onDamage) => {
    const { agent, id, opinion, revisions = [], runsBeforeRetry } = result;
    // A review leaves an opinion, which only running the task again clears.
    if (opinion || revisions.length > 0 || runsBeforeRetry) reviews ??= readReviews(files, week);
    const tasks = [result, ...(reviews?.of.get(`${agent}/${id}`) ?? [])];
    const runs = tasks.flatMap((task) => task.runs.map((run) => runOf(task.agent, run, onDamage)));
    const reviewers = [opinion?.taskId && opinion.reviewer, ...revisions.map(({ reviewer }) => reviewer)];
    const partial = runs.includes(undefined) || reviewers.some((slug) => slug && !reviews?.known.has(slug));
    return { ...spendOf(runs.filter((run) => run !== undefined)), partial };
  };
}
