import { Type } from '@sinclair/typebox';
import { Count, Id, Slug } from '../core/fields.ts';
import type { Run } from '../core/run.ts';
import { checkWeek, weekSpan } from '../core/time.ts';
import { listWorktrees } from '../heartbeat/worktrees.ts';
import { mapAgents } from '../store/agents.ts';
import type { Files } from '../store/files.ts';
import { readRun, runDays, runsDuring, runsOfDay } from '../store/runs.ts';
import { readTranscript } from '../store/transcripts.ts';
import { mapAgentOrTeam } from './agent-or-team.ts';
import { operation } from './operation.ts';
import { viewRun } from './run-view.ts';
import { AgentHint, Week } from './task-input.ts';

/** Reads back a day at a time, only as far as it must. */
function latestRuns(files: Files, slugs: readonly string[], limit: number): Run[] {
  const readable = mapAgents(files, ({ slug }) =>
    slugs.includes(slug)
      ? runDays(files, slug)
          .slice(-limit)
          .map((day) => ({ slug, day }))
      : [],
  );
  const days = readable.results.flat().sort((a, b) => (a.day < b.day ? 1 : -1));
  const runs: Run[] = [];
  for (const [index, { slug, day }] of days.entries()) {
    if (runs.length >= limit && day !== days[index - 1]?.day) break;
    runs.push(...(slugs.length === 1 ? runsOfDay(files, slug, day) : runsOrNone(() => runsOfDay(files, slug, day))));
  }
  return runs;
}

/** In a team's listing, a damaged file costs its own runs. `summary team` and `doctor` report it. */
function runsOrNone(read: () => Run[]): Run[] {
  try {
    return read();
  } catch {
    return [];
  }
}

export const operations = {
  list: operation({
    summary: 'Lists runs, newest first, for one agent or the team',
    effect: 'read',
    input: {
      agent: Type.Optional(Slug),
      week: Type.Optional(Week),
      limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 10_000, description: '50 unless given' })),
    },
    handler({ agent, week, limit = 50 }, { project, config }) {
      const slugs = mapAgentOrTeam(project, agent, ({ slug }) => slug).results;
      const span = week && weekSpan(checkWeek(week), config.timeZone);
      const runs = span
        ? slugs.flatMap((slug) =>
            agent ? runsDuring(project, slug, span) : runsOrNone(() => runsDuring(project, slug, span)),
          )
        : latestRuns(project, slugs, limit);
      const newestFirst = runs.sort((a, b) => (a.startedAt < b.startedAt ? 1 : -1));
      return { timeZone: config.timeZone, runs: newestFirst.slice(0, limit).map(viewRun) };
    },
  }),

  transcript: operation({
    summary:
      "Shows a run with a window of its transcript: from a byte offset, before one, or else the transcript's end",
    effect: 'read',
    input: { id: Id, agent: AgentHint, from: Type.Optional(Count), before: Type.Optional(Count) },
    handler({ id, agent, ...place }, { project, config }) {
      const run = readRun(project, id, agent);
      return { run: viewRun(run), timeZone: config.timeZone, ...readTranscript(project, run, place) };
    },
  }),

  worktrees: operation({
    summary: 'Lists the git worktrees that runs have left, and whether they hold uncommitted work',
    effect: 'read',
    input: {},
    handler: async (_, { project, env }) => ({ worktrees: await listWorktrees(project, env) }),
  }),
};
