// One transaction does every chore that is due and moves the marks, so a crash neither loses nor repeats one.

import { DEFAULT_SETTINGS } from '../../core/config.ts';
import type { Review } from '../../core/review/review.ts';
import { reviewInBrief, reviewTitle } from '../../core/review/review-page.ts';
import { isAway, owesSummary } from '../../core/schedule/away.ts';
import { lastAndNext } from '../../core/schedule/chore-times.ts';
import { plural } from '../../core/text/text.ts';
import { DAY, HOUR, toIso, toMs } from '../../core/time/instant.ts';
import { addWeeks, currentWeekKey, daySpan, localDate, mondayOfWeek } from '../../core/time/time.ts';
import type { Environment } from '../../files/environment.ts';
import { dayPeriod, fileReview, readReview, updateFiledReviews, weekPeriod } from '../../memory/reviews.ts';
import { readConfig } from '../../store/config.ts';
import type { Transaction } from '../../store/files.ts';
import { mapAgents } from '../../store/records/agents.ts';
import { type ChoreMarks, writeChoreMarks } from '../../store/records/chores.ts';
import { draftsOf } from '../../store/records/drafts.ts';
import { keepForecast, keptForecast, readForecast } from '../../store/records/forecast.ts';
import { notify } from '../../store/records/notifications.ts';
import { readWeek } from '../../store/records/tasks.ts';
import { readAway } from '../../store/records/time-off.ts';
import { advanceSchedule } from '../schedule.ts';
import { queueWeeklyPlanning } from './planning.ts';

/** How far back a machine that slept catches up. */
const MAX_DAYS = 7;
const MAX_WEEKS = 8;

export function doDueChores(
  tx: Transaction,
  env: Environment,
  marks: ChoreMarks | undefined,
  settings: string,
  now: number,
): number {
  const { timeZone, planningTime, digestTime } = readConfig(tx);
  const away = readAway(tx);
  // The summary on the owner's return replaces the digests for the time away.
  const sends = digestTime !== 'off' && !owesSummary(away, now);
  const time = digestTime === 'off' ? DEFAULT_SETTINGS.digestTime : digestTime;
  const morning = lastAndNext(time, timeZone, now);
  const monday = currentWeekKey(timeZone, morning.last);
  const yesterday = daySpan(morning.last, timeZone).start - 1;
  const [digested, reviewed] = [localDate(yesterday, timeZone), addWeeks(monday, -1)];
  let nextAt = morning.next;

  // A team hired after yesterday has nothing to review.
  const hirings = mapAgents(tx, ({ hiredAt }) => toMs(hiredAt)).results;
  if (hirings.some((at) => at <= yesterday)) {
    // What was missed in the machine's sleep must be skipped, with its reason, before it is reviewed.
    advanceSchedule(tx, env, now);
    if (sends) sendDigests(tx, yesterday, marks?.digested, now);
    // Goes back one extra day, since accepting a result is dated before its check and merge, but stored after them.
    updateFiledReviews(tx, marks?.reviewed ?? reviewed, marks ? toMs(marks.at) - DAY : 0, now);
    if (marks?.reviewed !== reviewed) {
      closeWeeks(tx, reviewed, marks?.reviewed, sends, now);
      openWeek(tx, monday, !isAway(away, now), now);
    }
  }

  let planned = marks?.planned;
  if (planningTime !== 'off') {
    const { last, next } = lastAndNext(planningTime, timeZone, now);
    const week = addWeeks(currentWeekKey(timeZone, last), 1);
    if (planned !== week && !isAway(away, now) && queueWeeklyPlanning(tx, week, last, now)) planned = week;
    // An agent whose files could not be read gets its run once they are fixed, and so does a team that is away.
    nextAt = Math.min(nextAt, next, planned === week ? next : now + HOUR);
  }
  writeChoreMarks(tx, { at: toIso(now), nextAt: toIso(nextAt), settings, digested, reviewed, planned });
  return nextAt;
}

function send(tx: Transaction, review: Review, now: number, about: { week?: string; mend: string }): void {
  const kind = about.week ? 'review' : 'digest';
  const notice = { key: `${kind}:${review.period}`, title: reviewTitle(review), body: reviewInBrief(review) };
  notify(tx, { kind, ...notice, ...about }, now);
}

function sendDigests(tx: Transaction, yesterday: number, digested: string | undefined, now: number): void {
  const { timeZone } = readConfig(tx);
  for (let at = yesterday, left = digested ? MAX_DAYS : 1; left > 0; at = daySpan(at, timeZone).start - 1, left--) {
    const period = dayPeriod(tx, at);
    if (digested && period.name <= digested) return;
    const review = readReview(tx, period);
    if (!review.quiet) send(tx, review, now, { mend: `aweek review --day ${period.name}` });
  }
}

function closeWeeks(tx: Transaction, last: string, reviewed: string | undefined, sends: boolean, now: number): void {
  for (let week = last, left = reviewed ? MAX_WEEKS : 1; left > 0; week = addWeeks(week, -1), left--) {
    if (reviewed && week <= reviewed) return;
    const review = readReview(tx, weekPeriod(tx, week, now));
    if (review.quiet) continue;
    fileReview(tx, review);
    if (sends) send(tx, review, now, { week, mend: `aweek review --week ${week}` });
  }
}

/** Reminds the owner of drafts still unapproved when the week began, and stores a forecast if there are none. */
function openWeek(tx: Transaction, week: string, reminds: boolean, now: number): void {
  const start = mondayOfWeek(week, readConfig(tx).timeZone);
  mapAgents(tx, ({ slug, hiredAt }) => {
    if (toMs(hiredAt) >= start) return;
    const drafts = draftsOf(tx, slug, week);
    if (drafts.length === 0 && !keptForecast(tx, slug, week)) keepForecast(tx, slug, week, now);
    if (!reminds || !drafts.some(({ createdAt }) => toMs(createdAt) < start)) return;
    const notice = {
      key: `unapproved:${slug}:${week}`,
      title: readWeek(tx, slug, week).approvedAt
        ? `${slug}'s proposals are not approved`
        : `${slug}'s week is not approved`,
      body: `${plural(drafts.length, 'task')} for ${week} will not run until you approve. ${readForecast(tx, slug, week, now).text}`,
      mend: `aweek plan approve ${slug} --week ${week}`,
    };
    notify(tx, { kind: 'draft', agent: slug, week, ...notice }, now);
  });
}
