import { expect, test } from 'vitest';
import { listOperations, MODULES_WITH_TOOLS } from './registry.ts';

test("a run loads every module that holds an agent's tool", async () => {
  const modules = (await listOperations()).flatMap(({ module, operation }) => (operation.tool ? module : []));
  expect(MODULES_WITH_TOOLS).toEqual([...new Set(modules)]);
});
