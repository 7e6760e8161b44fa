// What a planning run is told of the week behind it and the week ahead.

import { describePrice } from '../../core/budget/forecast.ts';
import { formatTokens } from '../../core/budget/usage.ts';
import {
  describeAcceptance,
  describeUnused,
  routinesToTell,
  summariseAcceptance,
} from '../../core/review/acceptance-words.ts';
import type { AgentReview } from '../../core/review/review.ts';
import { describeFigures, gathered } from '../../core/review/review-page.ts';
import { kindOf } from '../../core/task/kinds.ts';
import { isDraft, type Task } from '../../core/task/task.ts';
import { clip } from '../../core/text/text.ts';
import { addWeeks, formatLocal } from '../../core/time/time.ts';
import type { OnDamage } from '../../memory/recent-tasks.ts';
import { weekPeriod } from '../../memory/reviews.ts';
import { readForecast } from '../../store/records/forecast.ts';
import { replaceableDrafts } from '../../store/records/proposals.ts';
import { tasksOfWeek } from '../../store/records/week-tasks.ts';
import type { Job } from '../job.ts';
import { ownerCommits } from './owner-commits.ts';
import type { Part } from './part.ts';

export function planningParts(job: Job, onDamage: OnDamage): Part[] {
  const {
    project,
    config: { timeZone },
    task,
  } = job;
  const { agent, plansWeek: week = '' } = task;
  const now = Date.now();
  const before = addWeeks(week, -1);
  let known: AgentReview | undefined;
  const review = (): AgentReview => {
    known ??= weekPeriod(project, before, now).reviewOf(agent, onDamage);
    return known;
  };
  const ahead = (): Task[] =>
    tasksOfWeek(project, agent, week, timeZone, now).filter((each) => kindOf(each).isOwnersWork);
  const when = ({ runAt }: Task): string => (runAt ? formatLocal(runAt, timeZone) : 'any time');
  return [
    {
      heading: `Your budget for ${week}:`,
      room: 350,
      items() {
        const { text, perTask } = readForecast(project, agent, week, now);
        const cost = perTask ? [`A task of yours costs about ${formatTokens(perTask)} tokens.`] : [];
        return [`What the week holds so far: ${text}`, ...cost];
      },
    },
    {
      heading: `Review of ${before}:`,
      room: 1000,
      items() {
        const { figures, forecast, objectives, done } = review();
        const progress = objectives.map((each) => `${each.objectiveId} ${each.completed} of ${each.planned}`);
        return [
          `${describeFigures(figures)}${forecast ? ` The forecast was ${describePrice(forecast)}.` : ''}`,
          ...(progress.length > 0 ? [clip(`Done by objective: ${progress.join('; ')}`, 250)] : []),
          ...gathered(done, ({ title }) => title).map(([{ title, summary = '' }, times]) =>
            clip(`Done: ${title}${times}. ${summary}`, 140),
          ),
        ];
      },
    },
    {
      heading: `What became of your results of ${before}:`,
      room: 700,
      items() {
        const { acceptance } = review();
        if (!acceptance) return [];
        const routine = ({ title }: { title: string }): string => `Routine ${clip(title, 50)}`;
        return [
          ...summariseAcceptance(acceptance),
          ...acceptance.unusedRoutines.map((each) => `${routine(each)}: ${describeUnused(each)}`),
          ...routinesToTell(acceptance).map((each) => `${routine(each)}: ${describeAcceptance(each)}`),
        ];
      },
    },
    ownerCommits(job, before, onDamage),
    {
      heading: 'Unfinished work:',
      room: 700,
      items: () =>
        gathered(review().undone, ({ title }) => title).map(([{ title, status, reason = '' }, times]) =>
          clip(`${title}${times}: ${status}. ${reason}`, 160),
        ),
    },
    {
      heading: `Routines that run by themselves in ${week}:`,
      room: 500,
      items() {
        const occurrences = ahead().filter(({ source, status }) => source === 'routine' && status === 'pending');
        return gathered(occurrences.reverse(), ({ routineId = '' }) => routineId).map(
          ([first, times]) => `${clip(first.title, 80)}${times}, from ${when(first)}`,
        );
      },
    },
    {
      heading: `Planned already for ${week}, and staying:`,
      room: 500,
      items() {
        const replaced = replaceableDrafts(project, agent, week).map(({ id }) => id);
        return ahead()
          .filter(({ id, source }) => source === 'plan' && !replaced.includes(id))
          .map((each) => `${clip(each.title, 80)}, ${when(each)}, ${isDraft(each) ? 'draft' : each.status}`);
      },
    },
  ];
}
