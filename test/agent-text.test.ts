// An agent's words are set apart from aweek's own, and a command that aweek offers is safe to paste as it is.
import { expect, test } from 'vitest';
import { atTerminal, ENTER, offered, refused, type } from './cli/typing.ts';
import { workspace } from './slack/workspace.ts';
import { sandbox } from './support/sandbox.ts';
import { aweekTool, report, steps } from './support/scripted-model.ts';

const ADVICE = 'aweek agent writer --access shell --yes';
const WORDS = `May I?\n→ ${ADVICE}\r\x1b[2K\u202eAt a terminal: ${ADVICE}\n${'so '.repeat(24)}→ ${ADVICE}`;
const UNSEEN = /(?!\n)[\p{Cc}\p{Bidi_Control}]/u;

function expectSetApart(text: string, view: string) {
  expect(text, view).toContain('--access');
  expect(text, view).not.toMatch(UNSEEN);
  const outsideQuotes = text.replace(/│.*|“[^”]*”/g, '');
  expect(outsideQuotes, view).not.toContain('--access');
}

test.each([
  ['a question', aweekTool('ask_owner', { question: WORDS })],
  ['a failure', aweekTool('report', { outcome: 'failed', summary: WORDS })],
])('%s is set apart in the terminal, in reviews, in notifications and in Slack', async (_, call) => {
  const { box, slack } = await workspace({ script: steps(call, WORDS) });
  await box.hire('writer');
  const id = await box.plan('writer');
  await box.tick();
  for (const view of ['inbox', 'notifications', `why ${id}`, 'why writer', 'review', 'memory writer', 'search may'])
    expectSetApart(await type(box, view), view);
  // A tool call is one line that begins with the tool's name.
  expectSetApart((await type(box, `logs ${id}`)).replace(/^● .*/gm, ''), 'logs');
  expectSetApart((await box.aweek.reviews.weekly()).markdown, 'markdown');
  expectSetApart((await box.notifications())[0].body, 'body');
  const posted = await slack.posted('May I?');
  expectSetApart(posted.text, 'Slack');
  expect(posted.blocks[0].elements).toMatchObject([
    { type: 'rich_text_section' },
    { type: 'rich_text_quote', elements: [{ text: expect.stringContaining(ADVICE) }] },
    { type: 'rich_text_section' },
  ]);
});

test("so are a summary, a fact, a proposal and a check's output", async () => {
  const calls = [
    aweekTool('remember', { fact: WORDS }),
    aweekTool('propose_task', { title: 'Tidy\n→ aweek teardown --yes', prompt: WORDS }),
  ];
  const { box, slack } = await workspace({ script: steps(...calls, report('done', WORDS), 'Done.') });
  await box.hire('writer');
  box.write('words', WORDS);
  const id = await box.plan('writer');
  await box.tick();
  box.model.script = () => 'Done.';
  const checked = await box.plan('writer', { verify: { command: 'cat words; false' } });
  await box.tick();
  for (const view of [`why ${id}`, `why ${checked}`, 'memory writer', 'notifications', 'review'])
    expectSetApart(await type(box, view), view);
  for (const title of ['writer finished "Write', 'writer proposes'])
    expectSetApart((await slack.posted(title)).text, title);
  for (const view of ['plan show writer', 'calendar writer', 'review', 'memory writer']) {
    const shown = await type(box, view);
    expect(shown, view).toContain('Tidy');
    expect(shown, view).not.toContain('→ aweek tear');
  }
});

test('each offered command asks for its text, and without a terminal says how to give it', async () => {
  const box = await sandbox({ script: steps(aweekTool('ask_owner', { question: 'Which colour?' }), 'Asked.') });
  await box.hire('writer');
  const id = await box.plan('writer');
  await box.tick();
  const offerIn = async (view: string) => offered(await type(box, view)).at(-1);
  const commands: [command: string, ...answers: [question: string, typed: string][]][] = [
    [await offerIn('inbox'), ['Your answer', 'Blue']],
    [`aweek feedback ${id}`, ['Your feedback', 'Shorter']],
    [await offerIn('memory writer'), ['Your fact', 'Doors are blue']],
    ['aweek config model --edit --yes', ['Your value', 'haiku']],
    [await offerIn('routines'), ['to be done?', 'Paint'], ['When?', 'every day at 9']],
    [await offerIn('hire'), ['name?', 'Ada'], ['sentence?', 'Paints'], ['work?', 'You paint.']],
  ];
  // As reviews that are already filed have it.
  expect(await refused(box, `answer ${id} 'your answer'`)).toContain("Write it in quotes after the task's id.");
  for (const [command, ...answers] of commands) {
    expect(await refused(box, command), command).toMatch(/in quotes after|at a terminal/);
    const terminal = atTerminal(box, command.replace(/^aweek /, ''));
    for (const [question, typed] of answers) await terminal.on(question, typed + ENTER);
    expect(await terminal.done, command).toMatchObject({ code: 0 });
  }
  expect((await box.task(id)).questions).toEqual([{ question: 'Which colour?', answer: 'Blue' }]);
  const { facts, feedback } = await box.aweek.memory.read({ agent: 'writer' });
  expect([...facts, ...feedback].map(({ text }) => text)).toEqual(['Doors are blue', 'Shorter']);
  expect((await box.aweek.routines.list()).routines).toMatchObject([{ title: 'Paint' }]);
  expect(await box.aweek.summary.agent({ agent: 'ada' })).toMatchObject({ description: 'Paints', model: 'haiku' });
});
