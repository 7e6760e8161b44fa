// What workers gain and cost, with the database and every machine on this one.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ownProgram } from '../../src/process/installation.ts';
import { createAweek } from '../../src/skills/registry.ts';
import { hostEnv, withInstantCli } from '../../test/support/hosts.ts';
import { hasPostgres, startPostgres } from '../../test/support/postgres.ts';
import { report, startModel, writeFile } from '../../test/support/scripted-model.ts';
import { deliverablesIn } from '../../test/support/scripted-model-request.ts';
import { inMs, type Row } from './figure.ts';
import { elapsed, median } from './measure.ts';
import { createProject } from './project.ts';

const WORKERS = ['one', 'two', 'three', 'four'];
const WAIT_SEC = 5;
const TASKS_A_WORKER = 4;
const STEPS = 100;

type Env = Record<string, string>;

export const machines: Row = async (root) => {
  if (!hasPostgres) return [{ work: 'Workers', measured: 'needs PostgreSQL' }];
  const [node, script] = ownProgram('aweek');
  const [database, model] = [await startPostgres(), await startModel()];
  const envOf = (): Env => ({
    ...hostEnv('stand-in', { home: mkdtempSync(join(root, 'machine-')), modelUrl: model.url }),
    AWEEK_DATABASE_URL: database.localUrl(),
  });

  /** How long a new team takes over its tasks, on workers that are started first. */
  async function timeTasks(names: string[], agents: number, tasks: number, adapt = (env: Env) => env): Promise<number> {
    const [projectDir, env] = [mkdtempSync(join(root, 'team-')), adapt(envOf())];
    createProject(projectDir, 'UTC');
    const aweek = createAweek({ projectDir, env });
    for (const agent of WORKERS.slice(0, agents)) {
      await aweek.hire.create({ name: agent, description: 'Works', systemPrompt: 'Work.' });
      await aweek.manage.configure({ agent, machines: names, confirmed: true });
      const task = { title: 'Work', prompt: 'Work.', runAt: new Date(Date.now() - 60_000).toISOString() };
      await aweek.plan.adjust({ agent, changes: Array(tasks / agents).fill({ op: 'add', task }) });
      await aweek.plan.approve({ agent });
    }
    const workers = names.map((name) =>
      spawn(node, [script, 'work', '--name', name, '--max-access', 'shell'], { cwd: root, env: adapt(envOf()) }),
    );
    try {
      await Promise.all(workers.map(({ stdout }) => once(stdout, 'data')));
      const ms = await elapsed(() =>
        promisify(execFile)(node, [script, 'heartbeat', '--wait'], { cwd: projectDir, env }),
      );
      const { runs } = await aweek.runs.list({});
      assert.equal(
        runs.filter(({ outcome, machine }) => outcome === 'completed' && !machine === !names[0]).length,
        tasks,
      );
      return ms;
    } finally {
      await Promise.all(workers.map((worker) => worker.kill() && once(worker, 'exit')));
    }
  }

  async function tasksAMinute(count: number): Promise<number> {
    const waiting = (env: Env): Env => ({ ...withInstantCli(env, ''), STAND_IN_WAIT_SEC: String(WAIT_SEC) });
    const tasks = count * TASKS_A_WORKER;
    return (tasks * 60_000) / (await timeTasks(WORKERS.slice(0, count), WORKERS.length, tasks, waiting));
  }

  /** From one request to the model to the next, with a file written in between. */
  async function stepMs(names: string[]): Promise<number> {
    const times: number[] = [];
    model.script = ({ step, prompt }) => {
      times.push(performance.now());
      if (step > STEPS) return 'Done.';
      return {
        calls: [step < STEPS ? writeFile(`${deliverablesIn(prompt)}/note.md`, `${step}`) : report('done', 'Done.')],
      };
    };
    await timeTasks(names, 1, 1);
    return median(times.slice(1, STEPS).map((time, index) => time - (times[index] ?? 0)));
  }

  try {
    const [one, four] = [await tasksAMinute(1), await tasksAMinute(4)];
    const [atHome, away] = [await stepMs([]), await stepMs(['one'])];
    return [
      { work: 'One worker', measured: `${one.toFixed(1)} tasks a min` },
      {
        work: 'Four workers against one',
        measured: `${(four / one).toFixed(2)}x`,
        target: ['3.5x', four >= 3.5 * one],
      },
      { work: 'A step at home', measured: inMs(atHome) },
      { work: 'A step on a worker', measured: `${inMs(away - atHome)} more`, target: ['50 ms', away - atHome < 50] },
    ];
  } finally {
    await Promise.all([database.remove(), model.close()]);
  }
};
