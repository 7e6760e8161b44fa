// All that a model is told, kept as a file so that any change to it gets read. `npx vitest run test/prompt -u` renews it.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, test } from 'vitest';
import { filledIn } from '../src/core/memory/strategy.ts';
import { ownProgram } from '../src/process/installation.ts';
import { type Sandbox, sandbox } from './support/sandbox.ts';
import { bash, steps } from './support/scripted-model.ts';

async function toolsOfLiveRun(box: Sandbox) {
  const [{ id }] = (await box.aweek.runs.list()).runs;
  const [command, ...args] = [...ownProgram('aweek'), 'mcp', '--project-dir', box.dir];
  const client = new Client({ name: 'test', version: '0' });
  await client.connect(new StdioClientTransport({ command, args, env: { ...box.env, AWEEK_RUN_ID: id } }));
  const { tools } = await client.listTools();
  await client.close();
  return tools;
}

test('the system prompt, the task, a refusal, the reminder and the tools', async () => {
  let tools: Awaited<ReturnType<typeof toolsOfLiveRun>>;
  const listTools = async () => {
    tools = await toolsOfLiveRun(box);
    return 'Here are the notes.';
  };
  const box = await sandbox({ now: '2026-12-28T08:00:00Z', script: steps(bash('npm test 2>&1 | tail -5'), listTools) });
  await box.hire('writer');
  await box.hire('researcher', { description: 'Finds sources and checks facts' });
  await box.aweek.manage.configure({
    agent: 'writer',
    allow: ['npm test*', 'git log *'],
    deny: ['git push*'],
    confirmed: true,
  });
  await box.aweek.plan.writeStrategy({
    agent: 'writer',
    text: '# writer\n\n## Long-term goals\n\n- Notes that customers read\n\n## Notes\n',
  });
  box.write('.aweek/agents/writer/memory/feedback.md', '- Shorter, and no jargon.\n');
  box.write('.aweek/agents/writer/memory/facts.md', '- Releases go out on Tuesdays.\n');
  const id = await box.plan('writer', { title: 'Release notes', prompt: 'Write the notes for this week’s release.' });
  await box.tick();

  const [first, second] = box.model.requests;
  const parts = {
    'SYSTEM PROMPT': first.system,
    'FIRST MESSAGE': first.prompt,
    'A REFUSAL': second.results[0].text,
    'THE REMINDER': box.model.reminders[0].prompt,
    TOOLS: tools
      .map(({ name, description, inputSchema }) => `${name}: ${description}\n  ${JSON.stringify(inputSchema)}`)
      .join('\n'),
  };
  const text = Object.entries(parts)
    .map(([name, part]) => `===== ${name}\n\n${part}\n`)
    .join('\n');
  const steady = text
    .replaceAll(box.dir, '/project')
    .replaceAll(id, 'task-1')
    .replace(/2026-12-28 09:0\d/, '2026-12-28 09:00');
  await expect(steady).toMatchFileSnapshot('prompt.snapshot.txt');
});

test('a one-line task is said once', async () => {
  const box = await sandbox();
  await box.hire('writer');
  await box.cli(['run', 'writer', 'Count the open tickets.']);
  const { system, prompt } = box.model.requests[0];
  expect(`${system}${prompt}`.match(/Count the open tickets/g)).toHaveLength(1);
  expect(prompt).not.toContain('plan.md');
});

test.each([
  ['# w\n\n## Goals\n\n## Notes\n', ''],
  ['# w\r\n## Goals\r\n- \r\n<!-- fill this in -->\r\n', ''],
  ['# w\n## Goals\n\n## Notes\n### Old\n### New\nShip it\n## Later\n', '# w\n\n## Notes\n### New\nShip it'],
  ['Just prose\n#hashtag', 'Just prose\n#hashtag'],
])('plan.md %j is sent as %j', (written, sent) => {
  expect(filledIn(written)).toBe(sent);
});

test('the weekly planning run is only for agents that have a plan.md and have not opted out', async () => {
  const box = await sandbox({ now: '2026-12-28T08:00:00Z', config: { planningTime: 'fri 16:00' } });
  for (const slug of ['blank', 'keen', 'opted-out']) await box.hire(slug);
  for (const agent of ['keen', 'opted-out']) await box.aweek.plan.writeStrategy({ agent, text: '## Goals\n- Ship' });
  await box.cli(['agent', 'opted-out', '--no-planning']);
  box.moveClock('2027-01-01T16:00:00Z');
  await box.tick();
  expect((await box.aweek.runs.list()).runs.map(({ agent }) => agent)).toEqual(['keen']);
});
