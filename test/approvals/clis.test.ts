// What only the real CLIs can show: how each asks about a call, and in which order.
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { rig } from '../runners/rig.ts';
import { REAL_HOSTS } from '../support/hosts.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
import { aweekTool, bash, readFile, steps, subagent, toolCall, writeFile } from '../support/scripted-model.ts';
import { DONE, mailer, send } from './rig.ts';

function addMailServer(box: Sandbox, permission?: object) {
  const [command, ...args] = [
    process.execPath,
    fileURLToPath(new URL('mail-server.mjs', import.meta.url)),
    box.path('sent'),
  ];
  box.write('.mcp.json', JSON.stringify({ mcpServers: { mail: { command, args } } }));
  box.write(
    'opencode.json',
    JSON.stringify({ permission, mcp: { mail: { type: 'local', command: [command, ...args] } } }),
  );
}

describe.each(REAL_HOSTS)('%s', (host) => {
  const campaign = (input: object) =>
    toolCall(host === 'claude' ? 'mcp__mail__send_campaign' : 'mail_send_campaign', input);

  test('an MCP tool is parked though its level lacks it, runs once as it was shown, and asks again for other arguments', async () => {
    const box = await sandbox({ host });
    addMailServer(box);
    const { sent, turn, allow, waiting } = await mailer(box, { access: 'read', ask: ['mail_send_campaign'] });
    const id = await box.plan('mailer');
    const input = { to: 'all', description: 'March', body: 'Hello\nthere' };
    await turn(campaign(input), DONE);
    expect(await box.task(id)).toMatchObject({ status: 'blocked', mend: `aweek allow ${id}` });
    expect([sent(), await waiting(id)]).toEqual([[], [input]]);
    expect(box.model.requests.at(-1).results[0].text).toContain("needs the owner's approval");

    await allow(id);
    const reordered = { body: input.body, description: 'March', to: 'all' };
    const other = { ...input, description: 'April' };
    await turn(campaign(reordered), { calls: [campaign(input), campaign(other)] }, DONE);
    expect(box.model.requests.at(-1).prompts).toHaveLength(2);
    expect(sent()).toEqual(['all']);
    expect(new Set(await waiting(id))).toEqual(new Set([input, other]));
  });

  test("a subagent's command that the owner's CLI settings ask about is parked, and runs once under another description", async () => {
    const box = await sandbox({ host });
    box.write('.claude/settings.json', JSON.stringify({ permissions: { ask: ['Bash(sh send.sh *)'] } }));
    box.write('opencode.json', JSON.stringify({ permission: { bash: { 'sh send.sh *': 'ask' } } }));
    const { sent, allow, waiting } = await mailer(box, { access: 'shell' });
    const id = await box.plan('mailer');
    async function through(...calls: Parameters<typeof steps>) {
      const [main, helper] = [steps(subagent('Send.'), DONE, 'Ended.'), steps(...calls, 'Ended.')];
      box.model.script = (request) => (request.prompt === 'Send.' ? helper : main)(request);
      await box.tick();
    }
    await through(send('all'), bash('touch afterwards'));
    expect(await waiting(id)).toMatchObject([{ command: 'sh send.sh all' }]);
    expect([sent(), existsSync(box.path('afterwards'))]).toEqual([[], false]);

    await allow(id);
    const reworded = send('all');
    for (const { input } of Object.values(reworded.spellings)) Object.assign(input, { description: 'As allowed' });
    await through(reworded, send('all'));
    expect([sent(), (await box.task(id)).status]).toEqual([['all'], 'blocked']);
  });

  test("each kind of `ask` rule of the owner's holds, the CLI's own doubts do not, and an exception lifts a rule", async () => {
    const { run, model, put, project, bounds } = await rig(host);
    put('.env', 'PORT=3000');
    put('private.md', 'hush');
    const ask = ['Bash(touch *)', 'Edit(docs/**)', 'Read(private.md)'];
    put('.claude/settings.json', JSON.stringify({ permissions: { ask } }));
    const permission = { bash: { 'touch *': 'ask' }, edit: { '*docs/*': 'ask' }, read: { '*private.md': 'ask' } };
    put('opencode.json', JSON.stringify({ permission }));
    const free = [readFile('.env'), writeFile('.vscode/settings.json', '{}'), bash('touch excepted')];
    const asked = [
      bash('echo $(touch nested)'),
      bash('ls && touch chained'),
      writeFile('docs/a.md', 'x'),
      readFile('private.md'),
    ];
    model.script = steps(...free, ...asked, 'Ended.');
    // With nobody to ask, as in chat, each is refused, and so none holds up the next.
    await run({ bounds: bounds({ access: 'shell', ask: ['!=touch excepted'] }) });
    const told = model.requests.at(-1).results.map(({ text }) => text.includes('The owner wants to approve it first'));
    expect(told).toEqual([false, false, false, true, true, true, true]);
    const made = ['.vscode', 'excepted', 'nested', 'chained', 'docs'].filter((name) =>
      existsSync(`${project}/${name}`),
    );
    expect(made).toEqual(['.vscode', 'excepted']);
  });

  test('after ask_owner nothing acts, in the same answer or a later one, while what came before it does', async () => {
    const box = await sandbox({ host });
    await box.hire('editor');
    const { sent, turn } = await mailer(box, { access: 'shell' });
    const id = await box.plan('mailer');
    const question = aweekTool('ask_owner', { question: 'May I send it?' });
    await turn(
      { calls: [send('draft'), question, send('all'), writeFile('marked', ''), subagent('Send.')] },
      { calls: [send('later'), aweekTool('delegate', { to: 'editor', prompt: 'Send it' })] },
      readFile('send.sh'),
      DONE,
    );
    expect([sent(), existsSync(box.path('marked'))]).toEqual([['draft'], false]);
    const { results } = box.model.requests.at(-1);
    expect(results.map(({ isError }) => isError)).toEqual([false, false, true, true, true, true, true, false, false]);
    // OpenCode 1 passes on one reason for all the refusals of an answer.
    for (const first of [2, 5]) expect(results[first].text).toContain('You have asked the owner');
    expect(await box.aweek.tasks.show({ id })).toMatchObject({ task: { cause: 'question' }, children: [] });
  });

  test.runIf(host === 'opencode2')('the calls inside one `execute` are approved one by one', async () => {
    const box = await sandbox({ host });
    addMailServer(box, { mail_send_campaign: 'ask' });
    const { sent, turn, allow, waiting } = await mailer(box, { access: 'shell' });
    const id = await box.plan('mailer');
    const execute = (...lists: string[]) =>
      toolCall('execute', {
        code: `await Promise.allSettled([${lists.map((to) => `tools.mail.send_campaign({ to: '${to}' })`)}])`,
      });
    await turn(execute('all'));
    expect(await waiting(id)).toEqual([{ to: 'all' }]);
    await allow(id);
    await turn(execute('all', 'all', 'others'));
    expect(sent()).toEqual(['all']);
    expect(await waiting(id)).toContainEqual({ to: 'others' });
  });
});
