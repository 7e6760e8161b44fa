// What only OpenCode 2 brings: an upgrade from 1.x, and a background service that resumes whatever it finds.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { endProcesses, MARK_VARIABLE } from '../src/process/processes.ts';
import { Server } from '../src/runners/opencode/server.ts';
import { run } from './install/packaging.ts';
import { rig } from './runners/rig.ts';
import { LARGE_SERVER } from './support/first-request.ts';
import { hostEnv } from './support/hosts.ts';
import { eventually, sandbox } from './support/sandbox.ts';
import { aweekTool, bash, report, silence, steps, subagent, toolCall } from './support/scripted-model.ts';

test('a task begun on 1.x goes on in the same conversation after the upgrade, and is charged only for new steps', async () => {
  const box = await sandbox({
    host: 'opencode',
    script: steps(aweekTool('ask_owner', { question: 'Which colour?' }), 'Asked.'),
  });
  await box.hire('writer');
  const id = await box.plan('writer');
  await box.tick();
  await box.aweek.tasks.answer({ id, answer: 'Blue' });

  Object.assign(box.env, hostEnv('opencode2', { home: box.home, modelUrl: box.model.url }));
  box.model.script = steps(bash('touch refused'), report('done', 'It is blue.'), 'Done.');
  await box.tick();
  const { task, runs } = await box.aweek.tasks.show({ id });
  expect([task.status, runs.map(({ tokens }) => tokens), runs[1].denials.length]).toEqual(['completed', [220, 330], 1]);
  const { prompts, system, tools } = box.model.requests.at(-1);
  expect(prompts).toEqual([expect.stringContaining('Write the note.'), expect.stringContaining('Blue')]);
  expect([system.includes('You are writer.'), tools.includes('shell')]).toEqual([true, true]);
});

test("after kill -9, the owner's service resumes the owner's own session and none of aweek's", async () => {
  const inBackground = subagent('Help.');
  Object.assign(inBackground.spellings.opencode2.input, { background: true });
  const it = await rig('opencode2', (request) =>
    request.prompt === 'Delegate.' ? { calls: [inBackground] } : silence(request),
  );
  const { model, env, project } = it;
  const asked = (prompt: string) => model.requested((request) => request.prompt === prompt);
  const killedAt = (prompt: string, changes: object) =>
    it.run({
      ...changes,
      onEvent: (event) =>
        void (event.type === 'process' && asked(prompt).then(() => process.kill(event.process.pid, 'SIGKILL'))),
    });
  await killedAt('Do the task.', {});
  await killedAt('Help.', { prompt: 'Delegate.' });
  await killedAt('Chat.', { prompt: 'Chat.', identity: undefined, bounds: 'bypass' });

  // The owner's own session shows that the service does resume what it can.
  const theirs = await Server.startVersion2('opencode', { folder: project, env, mark: randomUUID() });
  await theirs.listening();
  const { data: session } = await theirs.call('POST', '/api/session', { title: 'Mine' });
  await theirs.call('POST', `/api/session/${session.id}/prompt`, { text: 'My own work.' });
  await asked('My own work.');
  theirs.process.child.kill('SIGKILL');
  await theirs.process.ended;

  model.requests.length = 0;
  model.script = () => 'Resumed.';
  const mark = randomUUID();
  onTestFinished(() => endProcesses({ mark }));
  const marked = { ...env, [MARK_VARIABLE]: mark };
  await once(spawn('opencode', ['service', 'start'], { cwd: project, env: marked, stdio: 'ignore' }), 'exit');
  await model.requested();
  await eventually(async () =>
    /"data":\s*\{\s*\}/.test(await run('opencode', ['api', 'get', '/api/session/active'], project, marked)),
  );
  expect(model.requests.map(({ prompts }) => prompts[0])).toEqual(['My own work.']);
});

test('an edit agent finds the tools of a large server that it was granted, and keeps them when it resumes', async () => {
  const find = (query: string) => toolCall('aweek_find_tools', { query });
  const script = steps(find('large_operation_7'), toolCall('large_operation_7', {}), find('weather'), 'Done.');
  const { run, model, put, bounds } = await rig('opencode2', script);
  put('opencode.json', JSON.stringify({ mcp: { large: { type: 'local', command: LARGE_SERVER } } }));
  const granted = bounds({ allow: ['large_*'], deny: ['large_operation_8'] });
  const offered = (request: number) => model.requests.at(request)?.tools.filter((name) => /^large|find/.test(name));

  const { all, conversationId } = await run({ bounds: granted });
  expect(offered(0)).toEqual(['aweek_find_tools']);
  expect(JSON.stringify(model.requests[0].body)).toContain('They come from: large');
  expect(all('tool-result').map(({ output }) => output)).toEqual([
    'You can now call: large_operation_7',
    'Ran operation_7.',
    'No tool matches. Try other words.',
  ]);

  model.script = steps(find('large_operation_8'), 'Done.');
  const before = model.requests.length;
  const resumed = await run({ bounds: granted, conversationId });
  expect(offered(before)).toEqual(['aweek_find_tools', 'large_operation_7']);
  expect(resumed.all('tool-result')[0].output).toBe('No tool matches. Try other words.');

  model.script = steps(find('Tracker records'), 'Done.');
  await run({ bounds: granted });
  expect(offered(-1)).toHaveLength(1 + 5);
});
