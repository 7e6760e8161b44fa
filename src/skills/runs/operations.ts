import { Type } from '@sinclair/typebox';
import { FileError } from '../../core/errors.ts';
import { Count, Id, Slug } from '../../core/fields.ts';
import type { Run } from '../../core/outcome/run.ts';
import { checkWeek, type Span, weekSpan } from '../../core/time/time.ts';
import { worktreesOf } from '../../heartbeat/chores/worktrees.ts';
import type { Files } from '../../store/files.ts';
import type { Issue } from '../../store/records/agents.ts';
import { readRun, runDays, runsDuring, runsOfDay } from '../../store/records/runs.ts';
import { readTranscript } from '../../store/records/transcripts.ts';
import { mapAgentOrTeam } from '../agent-or-team.ts';
import { operation } from '../operation.ts';
import { AgentHint, Week } from '../plan/task-input.ts';
import { viewRun } from './view.ts';

/** Reads back a day at a time, only as far as it must. A damaged file costs its own runs, and is an issue. */
function latestRuns(files: Files, agent: string | undefined, limit: number): { runs: Run[]; issues: Issue[] } {
  const { results, issues } = mapAgentOrTeam(files, agent, ({ slug }) =>
    runDays(files, slug)
      .slice(-limit)
      .map((day) => ({ slug, day })),
  );
  const days = results.flat().sort((a, b) => (a.day < b.day ? 1 : -1));
  const runs: Run[] = [];
  for (const [index, { slug, day }] of days.entries()) {
    if (runs.length >= limit && day !== days[index - 1]?.day) break;
    try {
      runs.push(...runsOfDay(files, slug, day));
    } catch (error) {
      if (agent || !(error instanceof FileError)) throw error;
      issues.push({ file: error.file, message: error.message, agent: slug });
    }
  }
  return { runs, issues };
}

function runsIn(files: Files, agent: string | undefined, span: Span): { runs: Run[]; issues: Issue[] } {
  const { results, issues } = mapAgentOrTeam(files, agent, ({ slug }) => runsDuring(files, slug, span));
  return { runs: results.flat(), issues };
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
      const { runs, issues } = week
        ? runsIn(project, agent, weekSpan(checkWeek(week), config.timeZone))
        : latestRuns(project, agent, limit);
      const newestFirst = runs.sort((a, b) => (a.startedAt < b.startedAt ? 1 : -1));
      return { timeZone: config.timeZone, runs: newestFirst.slice(0, limit).map(viewRun), issues };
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
    handler: async (_, { project, env }) => ({ worktrees: await worktreesOf(project, env) }),
  }),
};
