import { Type } from '@sinclair/typebox';
import { FileError, invalidInput } from '../../core/errors.ts';
import { Described, Id, OneOf, Slug, Text } from '../../core/fields.ts';
import type { Run } from '../../core/outcome/run.ts';
import { hasOutcome, RUN_FILTERS } from '../../core/outcome/run-filters.ts';
import { byInstant, isDate, toIso, toMs } from '../../core/time/instant.ts';
import { checkWeek, daySpan, parseLocalWallClock, type Span, weekSpan } from '../../core/time/time.ts';
import { conforms } from '../../core/validate.ts';
import type { Files } from '../../store/files.ts';
import { agentSlugs, mapAgents, readAgent } from '../../store/records/agents.ts';
import { readRun, runDays, runsDuring, runsOfDay } from '../../store/records/runs.ts';
import { operation } from '../operation.ts';
import { Week } from '../plan/task-input.ts';
import { viewRun } from './view.ts';

interface Search {
  slugs: string[];
  wanted(run: Run): boolean;
  /** What `read` returns, or nothing if it met a damaged file that may be passed over. */
  attempt<Item>(slug: string, read: () => readonly Item[]): readonly Item[];
}

const newestFirst = (a: Run, b: Run): number => byInstant(b.startedAt, a.startedAt) || b.id.localeCompare(a.id);
const utcDay = (at: number): string => toIso(at).slice(0, 10);

/** Reads back a day at a time, until it has more than `limit`. */
function latestRuns(files: Files, { slugs, wanted, attempt }: Search, begunIn: Span, limit: number): Run[] {
  const [oldest, newest] = [utcDay(begunIn.start), utcDay(begunIn.end - 1)];
  const agents = slugs.map((slug) => ({ slug, days: attempt(slug, () => runDays(files, slug)) }));
  const runs: Run[] = [];
  for (const day of [...new Set(agents.flatMap(({ days }) => days))].sort().reverse()) {
    if (runs.length > limit || day < oldest) break;
    if (day > newest) continue;
    for (const { slug, days } of agents)
      if (days.lastIndexOf(day) >= 0) runs.push(...attempt(slug, () => runsOfDay(files, slug, day)).filter(wanted));
  }
  return runs;
}

function runsIn(files: Files, { slugs, wanted, attempt }: Search, span: Span): Run[] {
  return slugs.flatMap((slug) => attempt(slug, () => runsDuring(files, slug, span))).filter(wanted);
}

function spanOfDay(day: string | undefined, timeZone: string): Span {
  if (day === undefined) return { start: 0, end: Date.UTC(9999, 0) };
  if (!isDate(day)) throw invalidInput(`"${day}" is not a date.`, 'Write it as 2026-12-25.');
  return daySpan(parseLocalWallClock(`${day}T12:00`, timeZone), timeZone);
}

export const list = operation({
  summary: 'Lists runs, newest first, for one agent or the team',
  effect: 'read',
  input: {
    agent: Type.Optional(Slug),
    week: Type.Optional(Week),
    day: Type.Optional(Text(10, "The day on which they began, in the project's zone, such as 2026-12-25")),
    outcome: Type.Optional(OneOf(RUN_FILTERS)),
    before: Type.Optional(Described(Id, 'Only runs older than this one. While "more" is true, pass the last id')),
    partial: Type.Optional(
      Type.Boolean({ description: "Name one agent's damaged files in issues, as the team's are, instead of refusing" }),
    ),
    limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 10_000, description: '50 unless given' })),
  },
  handler({ agent, week, day, outcome, before, partial, limit = 50 }, { project, config: { timeZone } }) {
    const last = before === undefined ? undefined : readRun(project, before);
    const { start, end: endOfDay } = spanOfDay(day, timeZone);
    const end = last ? Math.min(endOfDay, toMs(last.startedAt) + 1) : endOfDay;
    const wanted = (run: Run): boolean =>
      toMs(run.startedAt) >= start &&
      toMs(run.startedAt) < end &&
      (!outcome || hasOutcome(run, outcome)) &&
      (!last || newestFirst(last, run) < 0);

    // An agent whose own file is damaged still has its runs.
    const issues = agent ? [] : mapAgents(project, () => {}).issues;
    const attempt: Search['attempt'] = (slug, read) => {
      try {
        return read();
      } catch (error) {
        if (!(error instanceof FileError) || (agent && !partial)) throw error;
        issues.push({ file: error.file, message: error.message, agent: slug });
        return [];
      }
    };
    if (agent) attempt(agent, () => [readAgent(project, agent)]);
    const slugs = agent ? [agent] : agentSlugs(project).filter((slug) => conforms(Slug, slug));
    const search = { slugs, wanted, attempt };
    const runs = week
      ? runsIn(project, search, weekSpan(checkWeek(week), timeZone))
      : latestRuns(project, search, { start, end }, limit);
    return { timeZone, runs: runs.sort(newestFirst).slice(0, limit).map(viewRun), more: runs.length > limit, issues };
  },
});
