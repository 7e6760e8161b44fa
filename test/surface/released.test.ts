// test/fixtures/released-surface.txt is what releases have offered to programs. Never edit or remove a line.
// At a release, add today's facts: AWEEK_RELEASE=1 npx vitest run test/surface/released.test.ts
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { ownProgram } from '../../src/process/installation.ts';
import { sandbox } from '../support/sandbox.ts';
import { commandFacts, operationFacts, routeFacts } from './declared.ts';
import { breaches } from './facts.ts';
import { typedFacts } from './typed.ts';

const LIST = join(import.meta.dirname, '../fixtures/released-surface.txt');
const released = readFileSync(LIST, 'utf8').split('\n').filter(Boolean);

test('everything that a release offered is still offered', async () => {
  const today = [...(await operationFacts()), ...commandFacts(), ...(await routeFacts()), ...typedFacts()];
  expect(breaches(released, today)).toEqual([]);
  if (process.env.AWEEK_RELEASE) writeFileSync(LIST, `${[...new Set([...released, ...today])].sort().join('\n')}\n`);
});

test("the MCP server lists the owner's tools under their released names", async () => {
  const { dir, env } = await sandbox();
  const [command, script] = ownProgram('aweek');
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command, args: [script, 'mcp'], cwd: dir, env }));
  onTestFinished(() => client.close());
  const listed = (await client.listTools()).tools.map(({ name }) => name);
  const names = released.flatMap((line) => /^tool owner (\S+)/.exec(line)?.[1] ?? []);
  expect(names).toContain('plan_approve');
  expect(names.filter((name) => !listed.includes(name))).toEqual([]);
});
