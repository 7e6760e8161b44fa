import { expect, test } from 'vitest';
import { withInstantCli } from './support/hosts.ts';
import { sandbox } from './support/sandbox.ts';

test("the benchmarks' CLI, which names no conversation, completes a task in one launch", async () => {
  const box = await sandbox();
  Object.assign(box.env, withInstantCli(box.env, box.path('launches')));
  await box.hire('writer');
  const id = await box.plan('writer');
  await box.tick();
  expect([(await box.task(id)).status, box.read('launches')]).toEqual(['completed', `${id}\n`]);
});
