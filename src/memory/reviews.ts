// Reviews are worked out from the records whenever they are asked for. A closed week's is also filed as a page.

import { acceptanceOf, hasResult } from '../core/review/acceptance.ts';
import { type AgentReview, isQuiet, type Review, reviewAgent, sumFigures } from '../core/review/review.ts';
import { reviewPage, withCurrentAcceptance } from '../core/review/review-page.ts';
import type { Task } from '../core/task/task.ts';
import { toMs } from '../core/time/instant.ts';
import { addWeeks, daySpan, localDate, type Span, weekAt, weekSpan } from '../core/time/time.ts';
import { readConfig } from '../store/config.ts';
import type { Files, Transaction } from '../store/files.ts';
import { agentFolder, type Issue, mapAgents, readAgent } from '../store/records/agents.ts';
import { carriedInto } from '../store/records/carried.ts';
import { draftsOf } from '../store/records/drafts.ts';
import { keptForecast, readForecast } from '../store/records/forecast.ts';
import { readRoutines } from '../store/records/routines.ts';
import { runsDuring } from '../store/records/runs.ts';
import { blockedTasks, findTask, readWeek } from '../store/records/tasks.ts';
import { tasksOfWeek } from '../store/records/week-tasks.ts';
import { readFeedback } from './facts.ts';
import { type OnDamage, recentTasks, unlessDamaged } from './recent-tasks.ts';
import { resultCosts } from './result-costs.ts';

/** A period, with the way to review one agent's part in it. */
interface Period {
  name: string;
  /** It throws if the period's own files cannot be read. Damage to any other goes to `onDamage`. */
  reviewOf(slug: string, onDamage: OnDamage): AgentReview;
  draftsOf(slug: string): Review['drafts'];
}

function recordsOf(files: Files, slug: string, span: Span): Omit<Parameters<typeof reviewAgent>[0], 'tasks'> {
  const { timeZone } = readConfig(files);
  const [first, last] = [localDate(span.start, timeZone), localDate(span.end - 1, timeZone)];
  return {
    agent: slug,
    span,
    runs: runsDuring(files, slug, span),
    blocked: blockedTasks(files, slug).filter(({ createdAt, runAt }) => toMs(runAt ?? createdAt) < span.end),
    feedback: readFeedback(files, slug).filter(({ date = '' }) => date >= first && date <= last),
  };
}

export function weekPeriod(files: Files, week: string, now: number): Period {
  const { timeZone } = readConfig(files);
  const span = weekSpan(week, timeZone);
  const isRecent = addWeeks(week, 1) >= weekAt(now, timeZone).key;
  const costOf = resultCosts(files, week);
  return {
    name: week,
    reviewOf(slug, onDamage) {
      const tasks = tasksOfWeek(files, slug, week, timeZone, now);
      const carried = unlessDamaged(() => carriedInto(files, slug, { ...span, key: week }, now), onDamage);
      const worked = [...tasks, ...carried.map(({ task }) => task)];
      return {
        ...reviewAgent({ ...recordsOf(files, slug, span), tasks: worked, forecast: keptForecast(files, slug, week) }),
        acceptance: acceptanceOf({
          span,
          now,
          tasks,
          earlier: recentTasks(files, slug, addWeeks(week, -1), onDamage),
          routines: readRoutines(files, slug),
          costOf: (result) => costOf(result, onDamage),
        }),
      };
    },
    draftsOf(slug) {
      const weeks = isRecent ? draftsOf(files, slug).map((task) => task.week) : [];
      return [...new Set(weeks)].sort().map((each) => ({
        agent: slug,
        week: each,
        tasks: weeks.filter((other) => other === each).length,
        price: readForecast(files, slug, each, now).text,
      }));
    },
  };
}

/** The local day that holds `at`. Its tasks are those that ran or ended in it, and those still open that were due in it. */
export function dayPeriod(files: Files, at: number): Period {
  const { timeZone } = readConfig(files);
  const span = daySpan(at, timeZone);
  const week = weekAt(at, timeZone).key;
  const weeks = [addWeeks(week, -1), week];
  const fallsIn = ({ endedAt, runAt }: Task): boolean => {
    const instant = toMs(endedAt ?? runAt ?? '');
    return instant >= span.start && instant < span.end;
  };
  return {
    name: localDate(at, timeZone),
    reviewOf(slug) {
      const records = recordsOf(files, slug, span);
      const near = new Map(weeks.flatMap((each) => readWeek(files, slug, each).tasks).map((task) => [task.id, task]));
      const ran = records.runs.flatMap(({ taskId }) => near.get(taskId) ?? findTask(files, taskId, slug) ?? []);
      return reviewAgent({ ...records, tasks: [...new Set([...ran, ...[...near.values()].filter(fallsIn)])] });
    },
    draftsOf: () => [],
  };
}

/** Of one agent, or of the team. */
export function readReview(files: Files, period: Period, slug?: string): Review & { issues: Issue[] } {
  const passedOver: Issue[] = [];
  const partOf = (agent: { slug: string }): [AgentReview, Review['drafts']] => [
    period.reviewOf(agent.slug, ({ file, message }) => passedOver.push({ file, message })),
    period.draftsOf(agent.slug),
  ];
  const { results, issues: leftOut } = slug
    ? { results: [partOf(readAgent(files, slug))], issues: [] }
    : mapAgents(files, partOf);
  const issues = [...new Map([...passedOver, ...leftOut].map((issue) => [issue.file, issue])).values()];
  const agents = results.map(([review]) => review);
  const figures = sumFigures(agents);
  const drafts = results.flatMap(([, own]) => own);
  const { timeZone } = readConfig(files);
  return { period: period.name, timeZone, quiet: isQuiet(figures), figures, agents, drafts, issues };
}

const teamPagePath = (week: string): string => `reviews/${week}.md`;
const ownPagePath = (slug: string, week: string): string => `${agentFolder(slug)}/${teamPagePath(week)}`;

/** Files the team's page, and one for each agent that had a week to speak of. */
export function fileReview(tx: Transaction, review: Review): void {
  tx.writeText(teamPagePath(review.period), reviewPage(review));
  for (const own of review.agents.filter(({ figures }) => !isQuiet(figures))) {
    const page = reviewPage({ ...review, figures: own.figures, agents: [own], drafts: [] });
    tx.writeText(ownPagePath(own.agent, review.period), page);
  }
}

/** Brings the filed pages up to `lastWeek` in line with what has become of their results since `since`. */
export function updateFiledReviews(tx: Transaction, lastWeek: string, since: number, now: number): void {
  const hasMoved = ({ ruling, revisions, endedAt }: Task): boolean =>
    [ruling?.at, revisions?.at(-1)?.at, endedAt].some((at) => at && toMs(at) >= since);
  // `aweek review` reports a damaged file, and a page that depends on it stays as it is.
  const passOver = (): void => undefined;
  const periods = new Map<string, Period>();
  mapAgents(tx, ({ slug }) => {
    const moved = recentTasks(tx, slug, lastWeek, passOver).filter((task) => hasResult(task) && hasMoved(task));
    for (const week of new Set(moved.map((task) => task.week))) {
      const period = periods.get(week) ?? weekPeriod(tx, week, now);
      periods.set(week, period);
      for (const review of unlessDamaged(() => [period.reviewOf(slug, passOver)], passOver))
        for (const path of [teamPagePath(week), ownPagePath(slug, week)]) {
          const [page] = unlessDamaged(() => [tx.readText(path)], passOver);
          const current = page && withCurrentAcceptance(page, review);
          if (current && current !== page) tx.writeText(path, current);
        }
    }
  });
}
