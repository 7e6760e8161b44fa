// Showing, revising, accepting and discarding a result from Slack.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeRepository } from '../support/repository.ts';
import { deliverablesIn, eventually } from '../support/sandbox.ts';
import { aweekTool, report, reportsDone, steps, writeFile } from '../support/scripted-model.ts';
import { BOT, buttonsOf, type FakeSlack, FIRST_SCOPES, STRANGER } from './fake-slack.ts';
import { chatting } from './workspace.ts';

const SECRET = 'hunter2-correct-horse';
const REPORT = 'A line of the report.\n'.repeat(200);

const writing = (text: string) =>
  steps(
    ({ prompts }) => ({
      calls: [writeFile('prices.md', text), writeFile(`${deliverablesIn(prompts[0])}/report.md`, REPORT)],
    }),
    report('done', 'Priced.'),
    'Done.',
  );
const diffsOf = (slack: FakeSlack) =>
  slack.files.filter(({ name }) => name.endsWith('.diff')).map(({ bytes }) => bytes.toString());

/** A repository in which an agent is about to make a change. */
async function changing(text = 'Tea costs four pounds\n', task = {}, others: string[] = []) {
  const made = await chatting({ script: writing(text) });
  const { box, slack } = made;
  const gitIn = makeRepository(box);
  await box.hire('coder', { access: 'edit' });
  for (const slug of others) await box.hire(slug);
  const id = await box.plan('coder', { title: 'Prices', isolation: 'worktree', ...task });
  const git = (...args: string[]) => gitIn(box.dir, ...args);
  async function result() {
    await box.tick();
    return slack.posted('coder finished "Prices"');
  }
  return { ...made, id, git, gitIn, result };
}

async function finished(config = {}) {
  const made = await chatting({ script: reportsDone, config });
  await made.box.hire('writer');
  const id = await made.box.plan('writer');
  await made.box.tick();
  const stateNow = async () => (await made.box.aweek.results.show({ id })).state;
  return { ...made, id, stateNow, result: await made.slack.posted('writer finished') };
}

test('a change arrives with its file and diff, is revised in a modal, and is merged by Accept', async () => {
  const { box, slack, id, git, result } = await changing(undefined, { verify: 'test -s prices.md' });
  const first = await result();
  expect(first.text).toMatch(/1 file changed.*Its check passed/s);
  expect(slack.files).toContainEqual(
    expect.objectContaining({ name: 'report.md', bytes: Buffer.from(REPORT), thread_ts: first.ts }),
  );
  expect(diffsOf(slack)).toEqual([expect.stringContaining('+Tea costs four pounds')]);

  box.model.script = writing('Tea: 4\n');
  await slack.press(first, 'revise');
  await slack.submit('From a stranger', STRANGER);
  await slack.submit('Shorter, please');
  await slack.posted('coder will revise');
  expect(buttonsOf(first)).toEqual([]);
  await box.tick();
  const second = await slack.posted('coder revised "Prices"');
  expect(second.thread_ts).toBe(first.ts);
  expect((await box.task(id)).revisions).toMatchObject([{ text: 'Shorter, please' }]);
  expect(diffsOf(slack)[1]).toContain('+Tea: 4');

  const before = git('rev-parse', 'HEAD');
  await slack.press(second, 'accept', STRANGER);
  await slack.press(second, 'discard', STRANGER);
  await slack.reply(first, 'show');
  await eventually(() => diffsOf(slack).length === 3);
  expect(git('rev-parse', 'HEAD')).toBe(before);
  await slack.press(second, 'accept');
  await slack.posted('Accepted “Prices”');
  expect(git('show', 'HEAD:prices.md')).toBe('Tea: 4');
  expect(box.read('prices.md')).toBe('Tea: 4\n');
  expect(buttonsOf(second)).toEqual([]);
});

test('Accept on a head that has moved merges nothing, and shows the new version', async () => {
  const { box, slack, id, git, gitIn, result } = await changing();
  const first = await result();
  const elsewhere = join(box.root, 'elsewhere');
  git('worktree', 'add', elsewhere, `aweek/coder/${id}`);
  writeFileSync(join(elsewhere, 'prices.md'), 'Tea: 5\n');
  gitIn(elsewhere, 'commit', '-qam', 'Raise the price');
  git('worktree', 'remove', elsewhere);

  await slack.press(first, 'accept');
  await eventually(() => diffsOf(slack).length === 2);
  const [refusal, again] = slack.thread(first);
  expect(refusal.text).toMatch(/has moved on .* Nothing was changed\.$/);
  expect(git('ls-tree', '--name-only', 'HEAD')).toBe('README.md');
  expect(diffsOf(slack)[1]).toContain('+Tea: 5');
  expect(again.text).toContain('Warning: Its branch has moved since the run');
  await slack.press(again, 'accept');
  await slack.posted('Accepted');
  expect(git('show', 'HEAD:prices.md')).toBe('Tea: 5');
});

test('a conflict says how to have it resolved from the thread, and leaves the buttons', async () => {
  const { box, slack, git, result } = await changing();
  const message = await result();
  box.write('prices.md', 'Tea is free\n');
  git('add', 'prices.md');
  git('commit', '-qm', 'Give it away');
  await slack.press(message, 'accept');
  expect((await slack.posted('reply `revise: resolve the conflict`')).text).toContain('prices.md');
  await slack.press(message, 'discard');
  await slack.posted('Discarded “Prices”');
  expect(git('show', 'HEAD:prices.md')).toBe('Tea is free');
});

test('a secret in a change is masked in its diff, and is warned of beside Accept', async () => {
  const { box, slack, result } = await changing(`Key: ${SECRET}\n`);
  box.write('.aweek/agents/coder/.env', `API_TOKEN=${SECRET}\n`);
  const message = await result();
  expect(message.text).toMatch(/Warning: Its commits hold a secret, in "prices\.md"\.$/);
  expect(buttonsOf(message)).toContain('accept');
  expect(diffsOf(slack)).toEqual([expect.stringContaining('+Key: [secret]')]);
  expect(JSON.stringify(slack.calls)).not.toContain(SECRET);
});

test("the message gives the reviewer's verdict, and notifyCommand the change", async () => {
  const { box, result } = await changing(undefined, { reviewer: 'editor' }, ['editor']);
  await box.aweek.config.edit({ key: 'notifyCommand', value: 'cat >> heard', confirmed: true });
  await box.aweek.config.edit({ key: 'notifyResults', value: 'changes', confirmed: true });
  const coding = box.model.script;
  const judging = steps(aweekTool('submit_review', { verdict: 'approve', notes: 'The price is right.' }), 'Judged.');
  box.model.script = (request) => (request.system.includes('You are editor') ? judging : coding)(request);
  await box.tick();
  expect((await result()).text).toContain('editor approved it.\n│ The price is right.');
  expect(JSON.parse(box.read('heard')).change).toMatchObject({
    diff: expect.stringContaining('+Tea costs'),
    warnings: [],
  });
});

test('an app without files:write gets a short diff as text', async () => {
  const { slack, result } = await changing();
  slack.scopes = FIRST_SCOPES;
  expect(slack.thread(await result())).toMatchObject([{ text: expect.stringContaining('│ +Tea costs four pounds') }]);
});

test("in a result's thread, `revise: …` and its agent's name revise it, while another agent's name queues work", async () => {
  const { box, slack, id, result } = await finished({ slackChannel: 'C0TEAM' });
  await box.hire('editor');
  const say = (text: string) => slack.reply(result, `<@${BOT}> ${text}`, { type: 'app_mention' });
  const count = (text: string) => slack.thread(result).filter((message) => message.text.includes(text)).length;
  await say('Revise:');
  await slack.posted('Say what should change');
  for (const [index, text] of ['Revise : shorter', 'Writer:  warmer'].entries()) {
    await say(text);
    await eventually(() => count('writer will revise') > index);
    await box.tick();
    expect(count('writer revised "Write"')).toBe(index + 1);
  }
  expect((await box.task(id)).revisions).toMatchObject([{ text: 'shorter' }, { text: 'warmer' }]);
  expect(buttonsOf(result)).toEqual([]);

  await say('editor: proofread it');
  await slack.posted('Queued for editor');
  await say('Accept.');
  await slack.posted('Accepted “Write”');
  await say('writer: now a poem');
  await slack.posted('Queued for writer');
});

test('when no modal opens, Revise asks for the words in the thread', async () => {
  const { slack, result, stateNow } = await finished();
  slack.fail('views.open', 'expired_trigger_id');
  await slack.press(result, 'revise');
  await slack.posted('What should writer change in “Write”? Reply here with `revise: `');
  expect(await stateNow()).toBe('ready');
});

test('a button decides on no version but the one that it came with', async () => {
  const { box, slack, id, result, stateNow } = await finished();
  await box.aweek.results.revise({ id, text: 'Again' });
  await box.tick();
  await slack.press(result, 'discard');
  const again = await eventually(() => slack.thread(result).find((message) => buttonsOf(message).length > 0));
  expect(slack.thread(result)[0].text).toBe('“Write” has run again since that message. Nothing was changed.');
  expect(await stateNow()).toBe('ready');
  await slack.press(again, 'discard');
  await slack.posted('Discarded');
  expect(await stateNow()).toBe('discarded');
});

test('any result can be called up by its id, and none is accepted unseen', async () => {
  const { slack, id, stateNow } = await finished();
  await slack.send('show task-000000000000');
  await slack.posted('task-000000000000');
  const sent = await slack.send(`Accept ${id}`);
  await eventually(() => slack.thread(sent).some((message) => buttonsOf(message).includes('accept')));
  expect(await stateNow()).toBe('ready');
  await slack.reply(sent, 'accept');
  await slack.posted('Accepted');
  expect(await stateNow()).toBe('accepted');
});

test('a question carries the diff so far, and Discard ends its task', async () => {
  const { box, slack, id, git } = await changing();
  box.model.script = steps(
    writeFile('prices.md', 'Tea: ?\n'),
    aweekTool('ask_owner', { question: 'How much?' }),
    'Asked.',
  );
  await box.tick();
  const question = await slack.posted('How much?');
  expect(diffsOf(slack)).toEqual([expect.stringContaining('+Tea: ?')]);
  await slack.press(question, 'discard');
  await slack.posted('Discarded');
  expect(await box.task(id)).toMatchObject({ status: 'skipped', ruling: { state: 'discarded' } });
  expect(git('branch', '--list', 'aweek/*')).toBe('');
});

test('Discard clears a failure from the inbox', async () => {
  const { box, slack } = await chatting({ script: steps(report('failed', 'The source is gone.'), 'Sorry.') });
  await box.hire('writer');
  await box.plan('writer');
  await box.tick();
  const failures = async () => (await box.aweek.inbox.list()).items.filter(({ kind }) => kind === 'failed');
  const failed = await slack.posted('writer failed at');
  expect(buttonsOf(failed)).toEqual(['retry', 'discard']);
  expect(await failures()).toHaveLength(1);
  await slack.press(failed, 'discard');
  await slack.posted('Discarded');
  expect(await failures()).toEqual([]);
});
