// The calendar for an app to subscribe to.
import { Type } from '@sinclair/typebox';
import { Hono } from 'hono';
import { invalidInput } from '../core/errors.ts';
import { FEED_PATH, type FeedAccess } from '../core/feed.ts';
import { Exactly, Slug } from '../core/fields.ts';
import type { Mask } from '../core/secrets/mask.ts';
import { addWeeks, currentWeekKey } from '../core/time/time.ts';
import { validate } from '../core/validate.ts';
import { readConfig } from '../store/config.ts';
import { Project } from '../store/project.ts';
import { feedTokenOf } from './admission.ts';

export interface FeedOptions {
  projectDir: string;
  token: string | undefined;
  /** The server made the token, so it ends with the server. */
  tokenIsNew: boolean;
  mask: Mask;
}

/** A mistyped `agent` must not hand out the whole team's tasks. */
const Query = Exactly({ agent: Type.Optional(Slug), token: Type.Optional(Type.String()) });

const WEEKS_BEFORE = 2;
const WEEKS_AFTER = 5;
const REFRESH_SEC = 15 * 60;

export function feed({ projectDir, token, tokenIsNew, mask }: FeedOptions): Hono {
  const access: FeedAccess = { token: token && feedTokenOf(token), lasts: !tokenIsNew };
  return new Hono()
    .get('/api/feed', (c) => c.json(access))
    .get(FEED_PATH, async (c) => {
      const { agent } = validate(Query, c.req.query(), (flaw) => invalidInput(flaw, 'Copy the address from Settings.'));
      const { exportWeeks } = await import('../skills/calendar/ics.ts');
      // Read afresh: a remembered task could go out under the SEQUENCE of its next version.
      const project = new Project(projectDir);
      const { timeZone } = readConfig(project);
      const now = Date.now();
      const { ics } = await exportWeeks(project, {
        agent,
        first: addWeeks(currentWeekKey(timeZone, now), -WEEKS_BEFORE),
        weeks: WEEKS_BEFORE + 1 + WEEKS_AFTER,
        timeZone,
        now,
        mask,
        refreshSec: REFRESH_SEC,
      });
      return c.body(ics, 200, { 'Content-Type': 'text/calendar; charset=utf-8' });
    });
}
