// A small folder in the format of aweek 0.2, as of Wednesday 2026-06-03 in Berlin.
const A = '.aweek/agents';
const task = (id: string, status: string, runAt: string, more = {}) => ({
  id: `task-${id}`,
  title: `Do ${id}`,
  prompt: `Please do ${id}.`,
  status,
  runAt: `2026-${runAt}:00Z`,
  ...more,
});

/** The activity entry of a run. 0.2 called it completed whatever the exit. */
const ran = (id: string, at: string, execution = {}) => ({
  timestamp: `2026-${at}:30.000Z`,
  status: 'completed',
  title: `Do ${id}`,
  taskId: `task-${id}`,
  metadata: {
    execution: {
      startedAt: `2026-${at}:00.000Z`,
      completedAt: `2026-${at}:20.000Z`,
      exitCode: 0,
      timedOut: false,
      executionLogPath: `/elsewhere/${A}/baker/executions/task-${id}_session-1.jsonl`,
      ...execution,
    },
  },
});

const spent = (id: string, at: string, inputTokens: number) => ({
  timestamp: `2026-${at}:10.000Z`,
  taskId: `task-${id}`,
  inputTokens,
  outputTokens: 100,
});

const budget = (weeklyTokenLimit: number, paused: boolean) => ({ weeklyTokenLimit, paused, pausedReason: null });
const identity = (name: string) => `---\nname: ${name}\ndescription: The ${name}\n---\nYou are the ${name}.\n`;
const stream = [
  { type: 'system', model: 'small' },
  { type: 'assistant', message: { content: [{ type: 'text', text: 'Baked with sourdough-secret.' }] } },
  { type: 'result', result: 'The bread is done.', total_cost_usd: 0.25 },
];

export const OLD_PROJECT = {
  ...Object.fromEntries(
    ['baker', 'miller', 'sower', 'napper'].map((slug) => [`.claude/agents/${slug}.md`, identity(slug)]),
  ),
  '.aweek/config.json': { timeZone: 'Europe/Berlin', staleTaskWindowMs: 3_600_000, heartbeatIntervalSec: 5 },
  '.aweek/channels/slack/usage.json': [],
  [`${A}/baker.json`]: {
    weeklyTokenBudget: 90_000,
    budget: budget(500, false),
    goals: [{ description: 'Feed the village' }, { description: 'Never burn a loaf' }],
    monthlyPlans: [{ month: '2026-06', objectives: [{ description: 'Try rye', status: 'completed' }] }],
  },
  [`${A}/baker/.env`]: 'STARTER=sourdough-secret\n',
  [`${A}/baker/plan.md`]: '# Baker\n\n## Long-term goals\n\n- Feed the village\n\n## Notes\n\nRise early.\n',
  [`${A}/baker/weekly-plans/2026-W23.json`]: {
    tasks: [
      task('bread', 'completed', '06-01T06:00'),
      task('buns', 'completed', '06-01T07:00'),
      task('cake', 'completed', '06-01T08:00'),
      task('rec-rec-stock-20260602T0700', 'completed', '06-02T07:00'),
      task('pie', 'in-progress', '06-02T08:00'),
      task('review', 'pending', '06-03T15:00', { objectiveId: 'daily-review' }),
      task('rec-rec-stock-20260604T0700', 'pending', '06-04T07:00'),
      task('tart', 'pending', '06-04T07:30'),
    ],
  },
  [`${A}/baker/logs/2026-06-01.json`]: [
    ran('bread', '06-01T06:00'),
    ran('buns', '06-01T07:00', { exitCode: 1 }),
    ran('cake', '06-01T08:00', { exitCode: null, timedOut: true }),
  ],
  [`${A}/baker/usage/2026-06-01.json`]: [spent('bread', '06-01T06:00', 900), spent('pie', '06-02T08:00', 400)],
  [`${A}/baker/executions/task-bread_session-1.jsonl`]: stream.map((line) => JSON.stringify(line)).join('\n'),
  [`${A}/baker/artifacts/task-bread_session-1/recipe.md`]: 'Flour, water, salt.',
  [`${A}/baker/artifacts/manifest.json`]: [
    { taskId: 'task-bread', filePath: `${A}/baker/artifacts/task-bread_session-1/recipe.md` },
  ],
  [`${A}/baker/inbox.json`]: [
    {
      id: 'msg-1',
      from: 'miller',
      taskDescription: 'Fetch the flour.',
      status: 'pending',
      createdAt: '2026-05-20T10:00:00Z',
    },
  ],
  [`${A}/baker/notifications.json`]: [{ id: 'notif-1', title: 'Out of yeast', createdAt: '2026-06-02T10:00:00Z' }],
  [`${A}/baker/recurring-tasks.json`]: [
    {
      id: 'rec-stock',
      template: { title: 'Stock', prompt: 'Count the sacks.' },
      rule: {
        freq: 'weekly',
        interval: 1,
        byDay: ['TU', 'TH'],
        dtStart: '2026-01-06T09:00:00+01:00',
        timeZone: 'Europe/Berlin',
      },
      exceptions: [
        { originalRunAt: '2026-06-09T07:00:00Z', kind: 'skip' },
        {
          originalRunAt: '2026-06-11T07:00:00Z',
          kind: 'override',
          override: { title: 'Late stock', runAt: '2026-06-12T12:00:00Z' },
        },
      ],
      createdAt: '2026-01-05T08:00:00Z',
    },
  ],
  [`${A}/miller.json`]: { budget: budget(1000, true) },
  [`${A}/miller/usage/2026-06-01.json`]: [spent('grind', '06-01T06:00', 2000)],
  [`${A}/napper.json`]: { budget: budget(0, true) },
  [`${A}/sower.json`]: { runner: 'gemini', budget: budget(1000, false) },
};
