import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../config.ts';
import { newTask } from '../task/task.ts';
import { HOUR, toIso, toMs } from '../time/instant.ts';
import { decide } from './decide.ts';

const NOW = toMs('2027-01-06T12:00:00Z');
const budget = { limit: 0, used: 0, usdLimit: 0, usedUsd: 0 };
const online = (name, slots = 1) => ({ name, slots, maxAccess: 'edit' });
const offline = (name, hours) => ({
  ...online(name, 0),
  away: { reason: `${name} is off.`, since: toIso(NOW - hours * HOUR) },
});
const out = (key) => ({ key, outage: { cause: 'logged-out', mayProbe: false, since: toIso(NOW) } });

/** One agent for each task, all with these machines. Gives where each task starts, or what it waits for. */
function placed(names, machines, tasks, { accounts = [], config = {}, fallback = false } = {}) {
  const on = (model) =>
    names.map((name) => ({
      machine: name === 'home' ? undefined : name,
      model,
      account: `${model}@${name}`,
      isFallback: model !== 'own',
    }));
  const routes = [...on('own'), ...(fallback ? on('spare') : [])];
  const agents = tasks.map(({ runsOn, ...fields }, index) => {
    const at = toIso(NOW - 48 * HOUR);
    const about = {
      id: `task-${index}`,
      agent: `agent-${index}`,
      week: '2027-W01',
      source: 'plan',
      title: 'A',
      prompt: 'A',
    };
    return {
      agent: { slug: about.agent, machines: names },
      tasks: [
        newTask({ ...about, author: 'owner', createdAt: at, approvedAt: at, runAt: at, queuedAt: at, ...fields }),
      ],
      routines: [],
      readiness: () => ({
        ...routes[0],
        budget,
        lastStartedAt: index,
        routes: () => routes,
        runsOn: runsOn && { machine: runsOn },
      }),
    };
  });
  const settings = { ...DEFAULT_SETTINGS, timeZone: 'UTC', ...config };
  const decision = decide(
    { config: settings, agents, accounts, fleet: { machines, now: NOW }, findTask: () => 'gone' },
    NOW,
  );
  return agents.map(({ tasks: [{ id }] }) => {
    const { wait } = decision.waits.find(({ task }) => task.id === id) ?? {};
    return wait
      ? [wait.for, wait.at && (wait.at - NOW) / HOUR].filter(Boolean).join(' ')
      : decision.routes.get(id).account;
  });
}

test("work fills its agent's machines in order, and each machine's slots are its own", () => {
  const tasks = [{ status: 'in-progress', runsOn: 'mac' }, {}, {}, {}, {}];
  expect(
    placed(['mac', 'home', 'pc'], [online('mac', 2), online('pc')], tasks, { config: { maxConcurrentRuns: 1 } }),
  ).toEqual(['its-run', 'own@mac', 'own@home', 'own@pc', 'slot']);
});

test('with every machine away a task waits, and is not skipped as late', () => {
  expect(placed(['mac', 'pc'], [offline('mac', 48)], [{}])).toEqual(['machine']);
});

test('a task waits for the machine that has its conversation, but only for so long', () => {
  const begun = [{ conversation: { machine: 'mac' } }];
  expect(placed(['home', 'mac'], [online('mac')], begun)).toEqual(['own@mac']);
  expect(placed(['mac', 'home'], [offline('mac', 2)], begun)).toEqual(['machine 10']);
  expect(placed(['mac', 'home'], [offline('mac', 12)], begun)).toEqual(['own@home']);
  expect(placed(['pc'], [offline('mac', 2), online('pc')], begun)).toEqual(['own@pc']);
  expect(placed(['mac', 'home'], [offline('mac', 2)], [{ conversation: { machine: 'mac', abandoned: true } }])).toEqual(
    ['own@home'],
  );
  expect(placed(['mac', 'home'], [online('mac')], [{ conversation: {} }])).toEqual(['own@home']);
});

test('an outage or a reserved quota holds one machine, and a fallback comes only after the last', () => {
  const at = (more, tasks = [{}]) => placed(['mac', 'pc'], [online('mac'), online('pc')], tasks, more);
  expect(at({ accounts: [out('own@mac')], fallback: true }, [{}, {}])).toEqual(['own@pc', 'slot']);
  expect(at({ accounts: [out('own@mac'), out('own@pc')], fallback: true })).toEqual(['spare@mac']);
  expect(at({ accounts: [out('own@mac'), out('own@pc')] })).toEqual(['outage']);
  const quota = [{ name: 'five_hour', utilization: 0.9, resetsAt: toIso(NOW + HOUR) }];
  expect(at({ accounts: [{ key: 'own@mac', quota }], config: { reserveQuota: 20 } })).toEqual(['own@pc']);
});
