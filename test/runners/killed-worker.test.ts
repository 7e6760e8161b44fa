import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { ownProgram } from '../../src/process/installation.ts';
import { identify } from '../../src/process/processes.ts';
import { Project } from '../../src/store/project.ts';
import { lastRunOf } from '../../src/store/records/runs.ts';
import { readTask } from '../../src/store/records/tasks.ts';
import { eventually, sandbox } from '../support/sandbox.ts';
import { steps, writeFile } from '../support/scripted-model.ts';

test('a worker that is killed mid-step takes its CLI with it, and the step is charged as an estimate', async () => {
  const usage = { input: 1000, output: 200 };
  const box = await sandbox({
    script: steps({ calls: [writeFile('a.txt', 'a')], usage }, { text: ['Thinking', new Promise(() => {})], usage }),
  });
  await box.hire('writer');
  const id = await box.plan('writer');
  const [node, script] = ownProgram('worker');
  const worker = spawn(node, [script, box.dir], { env: box.env, stdio: 'ignore' });
  onTestFinished(() => void worker.kill('SIGKILL'));
  await box.model.requested(({ step }) => step === 1);
  const project = new Project(box.dir);
  const stored = () => lastRunOf(project, readTask(project, id, 'writer'));
  await eventually(() => stored().spendIfCut?.some(({ input }) => input >= 1000) && stored().spend.length > 0);
  const cli = stored().process;

  worker.kill('SIGKILL');
  await once(worker, 'exit');
  await eventually(() => identify(cli.pid)?.started !== cli.started);
  box.model.script = () => 'Done.';
  await box.tick();
  expect((await box.aweek.tasks.show({ id })).runs[0]).toMatchObject({ cause: 'crash', tokens: 2400, estimated: true });
});
