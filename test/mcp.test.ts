import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { ownProgram } from '../src/process/installation.ts';
import { sandbox } from './support/sandbox.ts';

test("`aweek mcp` serves the owner's operations, with their confirmations, to any MCP client", async () => {
  const box = await sandbox();
  const [command, script] = ownProgram('aweek');
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command, args: [script, 'mcp'], cwd: box.dir, env: box.env }));
  onTestFinished(() => client.close());
  const use = async (name: string, input: object) =>
    JSON.parse((await client.callTool({ name, arguments: input })).content[0].text);

  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['hire_create', 'plan_approve', 'delegate-task_send']));
  expect(names).not.toContain('report');
  expect(await use('hire_create', { name: 'Zoë Writer', description: 'Writes', systemPrompt: 'Write.' })).toMatchObject(
    { slug: 'zoe-writer' },
  );
  expect(await use('manage_delete', { agent: 'zoe-writer' })).toMatchObject({ error: { code: 'ENOT_CONFIRMED' } });
  for (const [changes, limit] of [
    [Array(300_000).fill({}), 'limit of 200000 values'],
    ['x'.repeat(17 * 2 ** 20), 'limit of 16 MiB'],
  ] as const)
    expect((await use('plan_adjust', { agent: 'zoe-writer', changes })).error.message).toContain(limit);
  expect(await use('summary_team', {})).toMatchObject({ agents: [{ slug: 'zoe-writer' }] });
});
