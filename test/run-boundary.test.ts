import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { standingOf } from '../src/core/outcome/standing.ts';
import { claim } from '../src/heartbeat/claim.ts';
import { prepareJob } from '../src/heartbeat/job.ts';
import { specFor } from '../src/heartbeat/spec.ts';
import { packageRoot } from '../src/process/installation.ts';
import { run } from '../src/run/run.ts';
import { Project } from '../src/store/project.ts';
import { readTask } from '../src/store/records/tasks.ts';
import { sandbox } from './support/sandbox.ts';
import { aweekTool, steps, writeFile } from './support/scripted-model.ts';

const throughJson = (value) => JSON.parse(JSON.stringify(value));

test("a run needs only its spec, which survives JSON, and works with the project's data gone", async () => {
  const script = steps(writeFile('notes.md', 'Notes'), aweekTool('report', { summary: 'Written.' }), 'Done.');
  const box = await sandbox({ script });
  await box.hire('writer');
  const id = await box.plan('writer', { gate: 'echo news', verify: { files: ['notes.md'], command: 'echo checked' } });
  const project = new Project(box.dir);
  const claimed = project.transact((tx) =>
    claim(tx, project, box.env, readTask(tx, id, 'writer'), undefined, Date.now()),
  );
  const { spec } = await specFor(prepareJob(claimed));
  expect(throughJson(spec)).toEqual(spec);

  renameSync(box.path('.aweek'), join(box.root, 'elsewhere'));
  const [events, calls] = [[], []];
  const supervisor = {
    tools: {
      list: async () => [{ name: 'report', description: 'Report.', inputSchema: { type: 'object' } }],
      async call(name, input) {
        calls.push([name, input]);
        return { text: 'Noted.', isError: false };
      },
    },
    admit: async ({ stdout }) => ({ data: stdout }),
    standing: async () => throughJson(standingOf(claimed.task, [])),
    signal: new AbortController().signal,
  };
  for await (const event of run(throughJson(spec), supervisor)) events.push(event);

  expect(throughJson(events)).toEqual(events);
  expect(events.at(-1).ending).toMatchObject({ kind: 'finished', check: { flaws: [], output: 'checked\n' } });
  expect(box.model.requests[0].prompt).toMatch(/<data>\s*news/);
  expect(calls).toEqual([['report', { summary: 'Written.' }]]);
  expect(Object.keys(box.snapshot()).filter((path) => path.startsWith('.aweek'))).toEqual([]);
});

test('the linter keeps run/ from importing the store', async () => {
  const { dir } = await sandbox({ setUp: false });
  for (const file of ['biome.json', '.gitignore']) cpSync(join(packageRoot, file), join(dir, file));
  mkdirSync(join(dir, 'src/run'), { recursive: true });
  const lint = (from: string) => {
    writeFileSync(join(dir, 'src/run/step.ts'), `import { thing } from '${from}';\n\nexport const used = thing;\n`);
    return spawnSync(join(packageRoot, 'node_modules/.bin/biome'), ['lint', 'src'], { cwd: dir, encoding: 'utf8' });
  };
  expect(lint('../core/errors.ts').status).toBe(0);
  expect(lint('../store/records/tasks.ts')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('noRestrictedImports'),
  });
});
