import { Type } from '@sinclair/typebox';
import { Described, LocalDate, Slug } from '../../core/fields.ts';
import { reviewPage } from '../../core/review/review-page.ts';
import { parseLocalWallClock } from '../../core/time/time.ts';
import { dayPeriod, readReview, weekPeriod } from '../../memory/reviews.ts';
import { operation } from '../operation.ts';
import { Week, weekOrCurrent } from '../plan/task-input.ts';

const whose = { agent: Type.Optional(Described(Slug, 'Unset, the team')) };

export const operations = {
  weekly: operation({
    summary: 'Reviews a week from its run records: planned against done, spend against forecast, and what waits',
    effect: 'read',
    input: { ...whose, week: Type.Optional(Week) },
    handler({ agent, week }, { project, config, now }) {
      const review = readReview(project, weekPeriod(project, weekOrCurrent(week, config.timeZone, now), now), agent);
      return { ...review, markdown: reviewPage(review) };
    },
  }),

  daily: operation({
    summary: 'Digests a day from its run records',
    effect: 'read',
    input: { ...whose, date: Type.Optional(Described(LocalDate, 'Unset, today')) },
    handler({ agent, date }, { project, config, now }) {
      const at = date ? parseLocalWallClock(`${date}T12:00`, config.timeZone) : now;
      const review = readReview(project, dayPeriod(project, at), agent);
      return { ...review, markdown: reviewPage(review) };
    },
  }),
};
