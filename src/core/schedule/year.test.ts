// A year of a small team over `decide` and `advance`, with everything going wrong that can. Each seed is one year.
import { expect, test } from 'vitest';
import { budgetOf, chargeTo, shareUsed } from '../budget/budget.ts';
import { grantSteps } from '../budget/reservations.ts';
import { DEFAULT_SETTINGS } from '../config.ts';
import { parseOccurrenceId } from '../recurrence/routine.ts';
import { checkRule } from '../recurrence/rule-check.ts';
import { hasEnded, isOpen, MAX_ATTEMPTS, newTask } from '../task/task.ts';
import { advance } from '../task/task-life.ts';
import { DAY, HOUR, MINUTE, toIso, toMs } from '../time/instant.ts';
import { addWeeks, localHour, weekAt, weekSpan } from '../time/time.ts';
import { assessReading, doubtedUntil } from './clock.ts';
import { holdBack, redateOutage, tiesAmong, undoSchedule } from './clock-repair.ts';
import { decide } from './decide.ts';
import { explainWait } from './explain.ts';

const ZONES = ['America/New_York', 'Europe/Berlin', 'Australia/Lord_Howe', 'America/Santiago', 'Asia/Kolkata'];
const START = toMs('2027-01-04T00:00:00Z');
const ACCOUNT_OF = { ada: 'shared', bo: 'shared', cy: 'own' };
const LARGEST_STEP = 8000;
/** The hours at which `cy` works, by the project's clock. */
const [NIGHT, isNight] = ['20:00-08:00', (hour) => hour >= 20 || hour < 8];

class World {
  now = START;
  config = { ...DEFAULT_SETTINGS, timeZone: ZONES[0], runner: 'claude', maxConcurrentRuns: 2 };
  agents = Object.keys(ACCOUNT_OF).map((slug) => ({
    slug,
    hiredAt: toIso(START),
    weeklyTokenLimit: 90_000,
    access: 'edit',
    workingHours: slug === 'cy' ? NIGHT : undefined,
  }));
  away = undefined;
  accounts = new Map(['shared', 'own'].map((key) => [key, { key, runner: 'claude' }]));
  routines = new Map();
  tasks = new Map();
  unfinished = new Set();
  /** Each agent's recent runs. */
  runs = { ada: [], bo: [], cy: [] };
  live = new Map();
  /** Until when each account's provider refuses. */
  downUntil = { shared: 0, own: 0 };
  /** The agents with a damaged file: one that a run needs, or one without which nothing of theirs can be read. */
  damaged = new Map();
  clock = undefined;
  /** While the clock is ahead: the right time at which it jumped. */
  jumpedAt = undefined;
  /** The tasks that a clock which was ahead has skipped. */
  wronglySkipped = new Set();
  faultsOf = new Map();
  seen = new Set();
  planned = new Set();
  added = 0;

  constructor(seed) {
    this.seed = seed;
    const add = (id, agent, rule) =>
      this.routines.set(id, {
        ...{ id, agent, title: id, prompt: 'Do it.', priority: 'medium', createdAt: toIso(START) },
        ...(rule.after ? rule : checkRule(rule, this.config.timeZone, START)),
        mark: { at: toIso(START) },
      });
    add('nightly', 'ada', { cron: '30 2 * * *' });
    add('weekly', 'cy', { rrule: 'FREQ=WEEKLY;BYDAY=MO;BYHOUR=9;BYMINUTE=0' });
    add('write', 'bo', { after: ['weekly'] });
    add('edit', 'ada', { after: ['write'] });
  }

  random() {
    this.seed = (Math.imul(this.seed, 1664525) + 1013904223) >>> 0;
    return this.seed / 2 ** 32;
  }
  chance = (probability) => this.random() < probability;
  pick = (choices) => choices[Math.floor(this.random() * choices.length)];
  within = (ms) => toIso(this.now + Math.round(this.random() * ms));
  budget = (agent) => budgetOf(agent, this.runs[agent.slug], this.config.timeZone, this.now);
  fail(rule, task) {
    throw new Error(`${rule} at ${toIso(this.now)}: ${JSON.stringify(task)}`);
  }

  store(task) {
    const before = this.tasks.get(task.id);
    if (before && hasEnded(before)) this.fail('A task got a second outcome', task);
    if (this.jumpedAt && task.status === 'skipped' && toMs(task.runAt) > this.jumpedAt)
      this.wronglySkipped.add(task.id);
    this.put(task);
  }
  put(task) {
    this.tasks.set(task.id, task);
    this.unfinished[hasEnded(task) ? 'delete' : 'add'](task.id);
    this.seen.add(`${task.status}${task.cause ? `:${task.cause}` : ''}`);
  }
  open = () => [...this.unfinished].map((id) => this.tasks.get(id));

  routinesOf = (slug) => [...this.routines.values()].filter((routine) => routine.agent === slug);

  state() {
    const isReadable = (slug) => this.damaged.get(slug) !== 'unreadable';
    const agents = this.agents
      .filter(({ slug }) => isReadable(slug))
      .map((agent) => ({
        agent,
        tasks: this.open().filter((task) => task.agent === agent.slug),
        routines: this.routinesOf(agent.slug),
        readiness: () =>
          this.damaged.has(agent.slug)
            ? { problem: { reason: 'Its file is damaged.' } }
            : {
                budget: this.budget(agent),
                account: ACCOUNT_OF[agent.slug],
                lastStartedAt: this.runs[agent.slug].at(-1)?.began ?? 0,
              },
      }));
    const findTask = (id) => {
      const task = this.tasks.get(id);
      return !task ? 'gone' : isReadable(task.agent) ? task : 'unknown';
    };
    return {
      config: this.config,
      away: this.away,
      agents,
      accounts: [...this.accounts.values()],
      findTask,
      teamTokens: () => 0,
    };
  }

  look() {
    const decision = decide(this.state(), this.now, { tick: true });
    for (const task of decision.changed.tasks) this.store(task);
    for (const routine of decision.changed.routines) this.routines.set(routine.id, routine);
    for (const account of decision.changed.accounts) this.accounts.set(account.key, account);
    return decision;
  }

  /** Returns whether anything was held back or undone. */
  handleClockFault(state) {
    const { record, returned } = assessReading(this.clock, state, this.now);
    this.clock = record;
    const until = doubtedUntil(record, this.now);
    for (const task of until ? holdBack(state, record.doubted, until, () => false) : []) this.store(task);
    if (!returned) return until !== undefined;

    this.seen.add('clock came back');
    const all = [...this.tasks.values()];
    const ties = tiesAmong(all);
    for (const { agent, routines } of state.agents) {
      const stored = { routines, tasks: all.filter((task) => task.agent === agent.slug) };
      const undone = undoSchedule(stored, returned, { timeZone: this.config.timeZone, now: this.now, ...ties });
      for (const task of [...undone.unmade, ...undone.tasks]) {
        const before = this.tasks.get(task.id);
        const isWithdrawn = undone.unmade.includes(task) || before.status !== task.status;
        // The one outcome that may be taken back is a skip at a time that has yet to come.
        if (isWithdrawn && hasEnded(before) && !(before.status === 'skipped' && toMs(before.endedAt) > this.now))
          this.fail('An outcome was taken back', before);
        if (isWithdrawn) this.wronglySkipped.delete(task.id);
        this.put(task);
      }
      for (const { id } of undone.unmade) for (const ids of [this.tasks, this.unfinished]) ids.delete(id);
      for (const routine of undone.routines) this.routines.set(routine.id, routine);
    }
    for (const [key, account] of this.accounts) this.accounts.set(key, redateOutage(account, this.now));
    return true;
  }

  tick() {
    const first = this.look();
    const { starts, waits } = this.handleClockFault(first.state) ? this.look() : first;

    const decided = new Set([...starts, ...waits.map(({ task }) => task)].map(({ id }) => id));
    for (const task of this.open().filter(isOpen))
      if (!decided.has(task.id) && this.damaged.get(task.agent) !== 'unreadable')
        this.fail('A task neither starts nor waits', task);
    for (const { task, wait } of waits) {
      if (!this.seen.has(wait.for) && !explainWait(wait, task, this.config.timeZone).reason)
        this.fail('A wait has no reason', task);
      if (wait.for === 'mend' && !this.damaged.has(task.agent)) this.fail("It waits for another agent's file", task);
      if (wait.for === 'slot' && this.working() + starts.length < this.config.maxConcurrentRuns)
        this.fail('A damaged agent keeps a slot', task);
      this.seen.add(wait.for);
    }
    for (const task of starts) this.claim(task);
  }

  /** A run whose end cannot be stored has no worker any more. */
  working = () => [...this.live.keys()].filter((slug) => !this.damaged.has(slug)).length;

  claim(task) {
    const agent = this.agents.find(({ slug }) => slug === task.agent);
    const key = ACCOUNT_OF[task.agent];
    const { outage } = this.accounts.get(key);
    const fresh = task.runs.length === 0;
    const broken = {
      'claimed twice': this.tasks.get(task.id).status !== 'pending',
      'started over': !fresh && !task.resumeNote,
      'its agent is busy': this.live.has(task.agent),
      'no slot': this.working() >= this.config.maxConcurrentRuns,
      damaged: this.damaged.has(task.agent),
      'not approved': !task.approvedAt,
      paused: agent.pause && !(toMs(agent.pause.until ?? '') <= this.now),
      'while the owner is away': this.away && toMs(this.away.until) > this.now,
      'outside its hours': agent.workingHours && !isNight(localHour(this.now, this.config.timeZone)),
      "after another round's stage": task.round && !task.after.every((id) => id.endsWith(task.round)),
      'over budget': shareUsed(this.budget(agent)) >= 1,
      early: fresh && task.runAt && toMs(task.runAt) > this.now,
      'before its dependency': task.after?.some((id) => this.tasks.get(id).status !== 'completed'),
      'before the reset': outage?.resetsAt && !outage.mayProbe,
      'a second probe':
        outage && [...this.live.keys()].some((other) => ACCOUNT_OF[other] === key && !this.damaged.has(other)),
      'on one reading of the clock': fresh && doubtedUntil(this.clock, this.now) && toMs(task.runAt) < this.now - DAY,
    };
    for (const [rule, isBroken] of Object.entries(broken)) if (isBroken) this.fail(rule, task);
    const run = { taskId: task.id, began: this.now, spend: [] };
    this.runs[task.agent] = [...this.runs[task.agent].slice(-40), run];
    this.live.set(task.agent, run);
    this.store(advance(task, { type: 'claim', runId: `run-${task.runs.length}` }, this.now));
  }

  endRun(slug, calm) {
    const run = this.live.get(slug);
    this.live.delete(slug);
    const verdict = this.verdictOn(run, slug, calm);
    if (verdict.next === 'retry') this.faultsOf.set(run.taskId, (this.faultsOf.get(run.taskId) ?? 0) + 1);
    this.store(advance(this.tasks.get(run.taskId), { type: 'finish', verdict }, this.now));
  }

  verdictOn(run, slug, calm) {
    const why = (cause) => ({ cause, reason: `It met ${cause}.`, note: 'Go on.' });
    const account = this.accounts.get(ACCOUNT_OF[slug]);
    const downUntil = this.downUntil[account.key];
    if (downUntil > this.now) {
      const resetsAt = this.chance(0.5) ? toIso(downUntil) : undefined;
      const outage = { cause: 'usage-limit', message: '', since: toIso(this.now), resetsAt, mayProbe: false };
      this.accounts.set(account.key, { ...account, outage });
      return { next: 'resume', ...why('outage') };
    }
    this.accounts.set(account.key, { ...account, outage: undefined });
    if (calm) return { next: 'completed', verified: false };
    if (
      !this.takeSteps(
        run,
        this.agents.find((agent) => agent.slug === slug),
      )
    )
      return { next: 'resume', ...why('budget') };
    if (this.chance(0.15)) return { next: 'retry', ...why('crash'), backOff: false };
    if (this.chance(0.1)) return { next: 'retry', ...why('timeout'), backOff: true };
    if (this.chance(0.05)) return { next: 'blocked', ...why('question') };
    return { next: 'completed', verified: false };
  }

  /** One step, or 25 side by side that end in any order. False if the budget stopped them. */
  takeSteps(run, agent) {
    const before = this.budget(agent).used;
    const usage = { model: 'm', input: 0, output: 0, reasoning: 0, cacheWrite: 0, cacheRead: 0, costUsd: 0 };
    const sizes = [];
    let [wanted, largest, isStopped] = [this.chance(0.04) ? 25 : 1, 0, false];
    while (sizes.length > 0 || (wanted > 0 && !isStopped)) {
      const own = { moving: sizes.length, calling: 0, largest: { tokens: largest, usd: 0 } };
      const room = { unit: 'tokens', left: agent.weeklyTokenLimit - before - usage.input };
      const { granted, stoppedBy } = grantSteps(own, wanted, [room]);
      for (let step = 0; step < granted; step++) sizes.push(Math.ceil(this.random() * LARGEST_STEP));
      if (sizes.length > 1) this.seen.add('parallel steps');
      const [ended = 0] = sizes.splice(Math.floor(this.random() * sizes.length), 1);
      [wanted, largest, isStopped] = [wanted - granted, Math.max(largest, ended), stoppedBy !== undefined];
      usage.input += ended;
    }
    run.spend = chargeTo([], [usage], this.now);
    if (usage.input > 0 && before + usage.input > agent.weeklyTokenLimit + 2 * LARGEST_STEP)
      this.fail('A limit was passed by more than two steps', run);
    return wanted === 0;
  }

  planNextWeek() {
    const { timeZone } = this.config;
    const week = addWeeks(weekAt(this.now, timeZone).key, 1);
    if (this.planned.has(week)) return;
    this.planned.add(week);
    const { start, end } = weekSpan(week, timeZone);
    const ids = [];
    for (const { slug } of this.agents) {
      const approvedAt = this.chance(0.9) ? toIso(this.now) : undefined;
      for (let n = 0; n < 6; n++) {
        const timed = this.chance(0.7);
        const fields = {
          runAt: timed ? toIso(Math.round(start + this.random() * (end - start))) : undefined,
          priority: this.pick(['critical', 'high', 'medium', 'low']),
          ifMissed: timed && approvedAt && this.chance(0.2) ? 'run' : undefined,
          after: ids.length > 0 && this.chance(0.15) ? [this.pick(ids)] : undefined,
        };
        ids.push(this.add({ agent: slug, week, source: 'plan', approvedAt, ...fields }));
      }
    }
  }

  add(fields) {
    const id = `task-${this.added++}`;
    this.store(newTask({ id, title: id, prompt: 'Do it.', author: 'owner', createdAt: toIso(this.now), ...fields }));
    return id;
  }

  answer() {
    for (const task of this.open().filter(({ status }) => status === 'blocked'))
      this.store(advance(task, { type: 'answer', answer: 'Yes.' }, this.now));
  }

  disturb() {
    const agent = this.pick(this.agents);
    const week = weekAt(this.now, this.config.timeZone).key;
    if (this.chance(0.006)) this.now += Math.round(this.random() * 4 * DAY);
    if (this.chance(0.01)) this.now -= Math.round(this.random() * 30 * HOUR);
    if (this.chance(0.002)) this.config = { ...this.config, timeZone: this.pick(ZONES) };
    if (this.chance(0.005)) this.downUntil[ACCOUNT_OF[agent.slug]] = this.now + Math.round(this.random() * 3 * DAY);
    if (this.chance(0.003)) agent.pause = { at: toIso(this.now), reason: 'By the owner.' };
    else if (this.chance(0.002))
      agent.pause = { at: toIso(this.now), reason: 'For a while.', until: this.within(3 * DAY) };
    else if (this.chance(0.08) && !agent.pause?.until) agent.pause = undefined;
    if (this.chance(0.001)) this.away = { since: toIso(this.now), until: this.within(12 * DAY) };
    if (this.chance(0.003)) agent.toppedUpAt = toIso(this.now);
    if (this.chance(0.02)) this.add({ agent: agent.slug, week, source: 'inbox', approvedAt: toIso(this.now) });
    if (this.chance(0.05)) this.answer();
    if (this.chance(0.004)) this.damaged.set(agent.slug, this.pick(['unreadable', 'cannot run']));
    else if (this.chance(0.1)) this.damaged.delete(agent.slug);
    if (this.chance(0.004)) this.jumpAhead();
  }

  /** A few ticks with the clock days or months ahead, and then one with the right time. */
  jumpAhead() {
    this.tick();
    this.jumpedAt = this.now;
    this.now += Math.round(this.pick([3, 20, 400]) * DAY * (1 + this.random()));
    for (let ticks = this.pick([1, 1, 4]); ticks > 0; ticks--, this.now += 7 * MINUTE) this.step(false);
    [this.now, this.jumpedAt] = [this.jumpedAt + 30 * MINUTE, undefined];
    this.tick();
    for (const id of this.wronglySkipped) this.fail('A task was lost to a wrong clock', this.tasks.get(id));
  }

  step(calm) {
    for (const slug of [...this.live.keys()]) if (!this.damaged.has(slug) && this.chance(0.7)) this.endRun(slug, calm);
    this.tick();
  }

  liveUntil(end, calm) {
    while (this.now < end) {
      this.now += Math.round(10 * MINUTE + this.random() * 2 * HOUR);
      if (calm) this.answer();
      else {
        this.disturb();
        this.planNextWeek();
      }
      this.step(calm);
    }
  }
}

test.each([1, 2, 3])('in year %i every task gets one outcome, with a reason, and none is claimed twice', (seed) => {
  const world = new World(seed);
  world.liveUntil(START + 365 * DAY, false);
  const { mark } = world.routines.get('nightly');
  world.routines.clear();
  world.damaged.clear();
  world.away = undefined;
  for (const agent of world.agents) agent.pause = undefined;
  world.liveUntil(world.now + 28 * DAY, true);

  const tasks = [...world.tasks.values()];
  expect(world.open()).toEqual([]);
  expect(tasks.filter(({ status, cause, reason }) => status !== 'completed' && !(cause && reason))).toEqual([]);
  // Only a crash or a timeout spends an attempt, and only spent attempts fail a task here.
  expect(tasks.filter(({ id, attempts }) => attempts !== (world.faultsOf.get(id) ?? 0))).toEqual([]);
  expect(tasks.filter(({ status, attempts }) => (status === 'failed') !== (attempts === MAX_ATTEMPTS))).toEqual([]);
  // One for each night, across both changes of the clocks and every change of zone.
  const nights = tasks.filter(
    ({ id, routineId }) => routineId === 'nightly' && parseOccurrenceId(id).at <= toMs(mark.at),
  );
  const lastNight = new Date(mark.at).toLocaleDateString('sv', { timeZone: mark.timeZone });
  expect(nights).toHaveLength((toMs(lastNight) - START) / DAY + 1);

  // Each stage has one task in a round, and the last completes only after the whole round has.
  const edits = tasks.filter(({ routineId, status }) => routineId === 'edit' && status === 'completed');
  expect(edits.length).toBeGreaterThan(20);
  const roundOf = ({ round }) => ['weekly', 'write'].map((stage) => world.tasks.get(`${stage}-${round}`).status);
  expect(edits.map(roundOf)).toEqual(edits.map(() => ['completed', 'completed']));
  expect(tasks.filter(({ reason }) => reason?.includes('you were away')).length).toBeGreaterThan(0);

  const outcomes = ['completed', 'failed:crash', 'skipped:missed', 'skipped:superseded', 'skipped:dependency'];
  const waits = [
    'pending:outage',
    'pending:budget',
    'probe',
    'slot',
    'resume',
    'approval',
    'blocked:question',
    'away',
    'hours',
  ];
  const mishaps = ['mend', 'clock came back', 'parallel steps'];
  expect([...world.seen]).toEqual(expect.arrayContaining([...outcomes, ...waits, ...mishaps]));
});
