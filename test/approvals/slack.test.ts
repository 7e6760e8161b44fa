import { expect, test } from 'vitest';
import { buttonsOf } from '../slack/fake-slack.ts';
import { chatting } from '../slack/workspace.ts';
import { eventually } from '../support/sandbox.ts';
import { DONE, mailer, send } from './rig.ts';

test('Slack shows the whole call, and its buttons decide on that call and no later one', async () => {
  const { box, slack } = await chatting();
  const { sent, turn, allow } = await mailer(box);
  const id = await box.plan('mailer');
  const cardOf = (to: string) => slack.posted(`command: sh send.sh ${to}`);

  await turn(send('first'));
  const stale = await cardOf('first');
  expect(buttonsOf(stale)).toEqual(['allow', 'always', 'deny']);
  await allow(id);
  await turn(send('second'));
  const second = await cardOf('second');
  await slack.press(stale, 'allow');
  await slack.posted('no longer waits at the call that you were shown. Nothing was done.');
  expect((await box.task(id)).status).toBe('blocked');

  await slack.press(second, 'deny');
  await slack.posted('Denied.');
  const long = send(`'<!channel> ${'word '.repeat(2000)}end'`);
  await turn(long);
  const last = await eventually(() => slack.messages.find((message) => buttonsOf(message).join() === 'allow,deny'));
  const above = slack.messages
    .slice(0, slack.messages.indexOf(last) + 1)
    .map(({ text }) => text)
    .join('');
  expect(above).toContain('&lt;!channel&gt;');
  expect(above.split('The call to').at(-1).replaceAll('│ ', '').match(/word/g)).toHaveLength(2000);
  await slack.press(last, 'allow');
  await slack.posted('Allowed once.');
  await turn(long, send('third'));

  await slack.press(await cardOf('third'), 'always');
  await slack.posted("Allowed from now on: --allow 'sh send.sh third'");
  await turn(send('third'), send('third'), DONE);
  expect(sent().map((line) => line.slice(0, 10))).toEqual(['<!channel>', 'third', 'third']);
});
