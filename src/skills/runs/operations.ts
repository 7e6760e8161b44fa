import { Type } from '@sinclair/typebox';
import { Count, Id } from '../../core/fields.ts';
import { worktreesOf } from '../../heartbeat/chores/worktrees.ts';
import { readRun } from '../../store/records/runs.ts';
import { readTranscript } from '../../store/records/transcripts.ts';
import { operation } from '../operation.ts';
import { AgentHint } from '../plan/task-input.ts';
import { list } from './list.ts';
import { viewRun } from './view.ts';

export const operations = {
  list,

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
