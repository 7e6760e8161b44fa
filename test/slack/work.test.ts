// What a result or a question carries with it, and where it goes.
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { deliverablesIn, type Sandbox } from '../support/sandbox.ts';
import { aweekTool, bash, report, steps } from '../support/scripted-model.ts';
import { buttonsOf, dmOf, FIRST_SCOPES, OWNER } from './fake-slack.ts';
import { chatting, workspace } from './workspace.ts';

const SECRET = 'hunter2-correct-horse';
const outboxOf = (box: Sandbox) => readdirSync(box.path('.aweek/outbox'));
const namesOf = (files: { name: string }[]) => files.map(({ name }) => name).sort();

/** Runs the command in the task's deliverables folder. */
const making = (command: string, last = report('done', 'Made.')) =>
  steps(({ prompt }) => ({ calls: [bash(`cd '${deliverablesIn(prompt)}' && ${command}`)] }), last, 'Done.');

async function working(script: ReturnType<typeof making>, config = {}) {
  const made = await workspace({ script, config });
  await made.box.hire('writer', { access: 'shell' });
  return { ...made, id: await made.box.plan('writer') };
}

async function tickLater(box: Sandbox) {
  box.moveClock(box.inMinutes(61));
  await box.tick();
}

test('short text is in the message as text, and other files are uploaded to its thread', async () => {
  const files = `echo '*Hi* <!channel>' > note.md; seq 2000 > long.txt; printf 'PNG\\0\\377' > chart.png; : > empty.txt`;
  const { box, slack } = await working(making(files));
  await box.tick();
  const [message] = slack.messages;
  expect(slack.messages).toHaveLength(1);
  expect(message.text).toContain('note.md:\n│ *Hi* &lt;!channel&gt;');
  expect(message.text).toContain('empty.txt is empty.');
  expect(buttonsOf(message)).toEqual(['accept', 'revise', 'discard']);
  const place = { channel: dmOf(OWNER), thread_ts: message.ts };
  expect(slack.files.toSorted((a, b) => a.name.localeCompare(b.name))).toMatchObject([
    { ...place, name: 'chart.png', bytes: Buffer.from('PNG\0\xff', 'latin1') },
    { ...place, name: 'long.txt', length: 8893 },
  ]);
});

test('a question carries the work so far', async () => {
  const asks = aweekTool('ask_owner', { question: 'Is this the tone?' });
  const { box, slack } = await working(making('echo Dear all > draft.md; seq 2000 > list.txt', asks));
  await box.tick();
  expect(slack.messages[0].text).toMatch(/Is this the tone\?.*draft\.md:\n│ Dear all.*To answer/s);
  expect(slack.files).toMatchObject([{ name: 'list.txt', thread_ts: slack.messages[0].ts }]);
});

test('a try that fails half-way repeats no message and no file', async () => {
  const { box, slack } = await working(making('seq 700 > short.txt; seq 2000 > a.txt; seq 3000 > b.txt'));
  slack.fail('chat.postMessage', { status: 500 }, 1, 1);
  slack.fail('files.completeUploadExternal', { status: 500 }, 1, 1);
  await box.tick();
  expect(slack.messages).toHaveLength(1);
  await tickLater(box);
  expect(slack.files).toHaveLength(1);
  await tickLater(box);
  expect(namesOf(slack.files)).toEqual(['a.txt', 'b.txt']);
  const lines = slack.messages.flatMap(({ text }) => text.match(/^│ \d+$/gm) ?? []);
  expect(lines).toEqual(Array.from({ length: 700 }, (_, n) => `│ ${n + 1}`));
  expect(slack.thread(slack.messages[0])).toHaveLength(slack.messages.length - 1);
  expect(outboxOf(box)).toEqual([]);
});

test('a file that Slack refuses, or never takes, is named in the thread', async () => {
  const { box, slack, id } = await working(making('seq 2000 > a.txt; seq 3000 > b.txt'));
  slack.fail('files.getUploadURLExternal', 'file_type_not_allowed', 1);
  slack.fail('files.completeUploadExternal', { status: 500 });
  await box.tick();
  for (let tries = 1; tries < 5; tries++) await tickLater(box);
  expect(slack.thread(slack.messages[0]).map(({ text }) => text)).toEqual([
    `a.txt could not be uploaded (file_type_not_allowed). At a terminal: aweek show ${id}`,
    expect.stringMatching(/^b\.txt could not be uploaded/),
  ]);
  expect(outboxOf(box)).toEqual([]);
});

test('no link is followed, no secret leaves, and what is over a bound is named', async () => {
  const commands = [
    'ln -s "$HOME/private.txt" a-link.txt; ln -s "$HOME" a-folder; ln "$HOME/private.txt" b-hard.txt; mkfifo c-pipe',
    `printf '\\377%s' "$API_TOKEN" > d-dump.bin; head -c 11000000 /dev/zero > e-huge.bin`,
    'for n in $(seq 10 21); do seq 2000 > f$n.txt; done',
  ];
  const { box, slack } = await working(making(commands.join('; ')));
  box.write('../home/private.txt', 'Not for Slack');
  box.write('.aweek/agents/writer/.env', `API_TOKEN=${SECRET}\n`);
  await box.tick();
  const text = slack.messages.map((message) => message.text).join();
  expect(text).toContain(
    'b-hard.txt (not a plain file), d-dump.bin (holds a secret), e-huge.bin (too large), 5 more files',
  );
  expect(text).not.toContain('Not for Slack');
  expect(namesOf(slack.files)).toEqual([10, 11, 12, 13, 14, 15, 16].map((n) => `f${n}.txt`));
});

test('an app without files:write names the paths, and owes nothing', async () => {
  const { box, slack, id } = await working(making('seq 2000 > long.txt'));
  slack.scopes = FIRST_SCOPES;
  await box.tick();
  expect(slack.messages).toMatchObject([{ text: expect.stringContaining(`artifacts/${id}/long.txt`) }]);
  expect(outboxOf(box)).toEqual([]);
});

test('slackResults chooses what is posted, but work that was asked for in a thread always reports back', async () => {
  const { box, slack } = await chatting();
  for (const agent of ['writer', 'scout']) await box.hire(agent);
  expect((await box.cli(['config', 'slackResults', 'Scout, changes, wirter', '--yes'])).code).toBe(0);
  for (const agent of ['writer', 'scout']) await box.plan(agent);
  await slack.send('writer: asked for');
  await slack.posted('Queued for writer');
  await box.tick();
  const titles = slack.messages.map(({ text }) => text.split('\n')[0]).filter((line) => line.includes('finished'));
  expect(titles.sort()).toEqual(['scout finished "Write"', 'writer finished "asked for"']);
  expect((await box.aweek.doctor.check()).checks.filter(({ name }) => name === 'notifications')).toMatchObject([
    { message: 'slackResults names "wirter", which is no agent or routine. Did you mean "writer"?' },
  ]);
});

test("notifyCommand gets no result until notifyResults chooses it, and then a routine's text and files", async () => {
  const script = making(`echo 'Sunny, with sales up.' > brief.md; printf '\\0' > chart.png; ln -s /etc/passwd link`);
  const config = { notifyCommand: 'cat >> heard' };
  const { box } = await workspace({ script, config, credentials: false, now: '2027-03-02T07:00:00Z' });
  await box.hire('writer', { access: 'shell' });
  const brief = { agent: 'writer', title: 'Brief', prompt: 'Brief me.', cron: '0 9 * * *' };
  const { routine } = await box.aweek.routines.add(brief);
  box.moveClock('2027-03-02T08:01:00Z');
  await box.tick();
  expect(box.model.requests).not.toEqual([]);
  expect(box.snapshot()).not.toHaveProperty('heard');

  await box.aweek.config.edit({ key: 'notifyResults', value: routine.id, confirmed: true });
  box.moveClock('2027-03-03T08:01:00Z');
  await box.plan('writer', { title: 'Other work' });
  await box.tick();
  const heard = JSON.parse(box.read('heard'));
  const folder = box.path(`.aweek/agents/writer/artifacts/${heard.taskId}`);
  expect(heard).toMatchObject({
    kind: 'result',
    title: 'writer finished "Brief"',
    routineId: routine.id,
    summary: 'Made.',
    text: 'Sunny, with sales up.',
  });
  expect(heard.files).toEqual([
    { path: `${folder}/brief.md`, name: 'brief.md', size: 22, text: 'Sunny, with sales up.\n' },
    { path: `${folder}/chart.png`, name: 'chart.png', size: 1 },
  ]);
  expect(outboxOf(box)).toEqual([]);
});
