import { expect, test } from 'vitest';
import { atTerminal, CTRL_C, ENTER, offered, type } from '../cli/typing.ts';
import { aweekTool, report, steps } from '../support/scripted-model.ts';
import { repositoryWithCoder } from './rig.ts';

test('review walks through what waits, with one key for each decision', async () => {
  const box = await repositoryWithCoder();
  const ids = [];
  for (const command of ['echo 1 > 1.txt', 'echo agent > a.txt', 'echo 3 > 3.txt', 'echo 4 > 4.txt'])
    ids.push(await box.change(command));
  for (const call of [report('failed', 'Stuck.'), aweekTool('ask_owner', { question: 'Which colour?' })]) {
    box.model.script = steps(call, 'Waiting.');
    ids.push(await box.plan('coder'));
    await box.tick();
  }
  box.commit('a.txt', 'owner\n');
  expect(await type(box, 'review')).not.toContain('waiting for you');

  const walk = atTerminal(box, 'review');
  await walk.on('a answer   s skip', 'a');
  await walk.on('Your answer', `Blue${ENTER}`);
  await walk.on('+1');
  await walk.on('q quit', 'a');
  await walk.on('Merged into main');
  await walk.on('q quit', 'a');
  await walk.on('It conflicts with main');
  await walk.on('q quit', 'r');
  await walk.on('Your instruction', `Resolve it${ENTER}`);
  await walk.on('q quit', 'd');
  await walk.on('q quit', 's');
  await walk.on('r retry   d discard', 'd');
  expect(await walk.done).toMatchObject({ code: 0, screen: expect.stringContaining('1 thing left in your inbox.') });
  const states = await Promise.all(ids.map(async (id) => (await box.show(id)).state));
  expect(states).toEqual(['accepted', 'revising', 'discarded', 'ready', 'discarded', 'none']);
  expect((await box.task(ids[5])).questions).toEqual([{ question: 'Which colour?', answer: 'Blue' }]);

  const before = box.snapshot('.aweek');
  const leaving = atTerminal(box, 'review');
  await leaving.on('q quit', CTRL_C);
  expect([(await leaving.done).code, box.snapshot('.aweek')]).toEqual([0, before]);
});

test('accept shows a change that has not been seen before it asks, and a diff hides nothing', async () => {
  const box = await repositoryWithCoder();
  const id = await box.change(String.raw`printf 'safe\033[2K\rhidden\n' >> a.txt`);
  expect(offered(await type(box, 'inbox'))).toEqual([`aweek show ${id}`]);
  const asking = atTerminal(box, `accept ${id}`);
  await asking.on(String.raw`+safe\u001b[2K\u000dhidden`);
  await asking.on('Yes', 'y');
  expect((await asking.done).screen).toContain('Merged into main');
});
