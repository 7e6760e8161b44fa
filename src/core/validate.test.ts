import { expect, test } from 'vitest';
import { Agent } from './agent.ts';
import { newTask, WeekFile } from './task/task.ts';
import { validate } from './validate.ts';

const at = '2027-01-04T09:00:00Z';
const about = { id: 'task-1', agent: 'ada', week: '2027-W01', source: 'plan', title: 'Write', prompt: 'Write.' };
const agent = { slug: 'ada', hiredAt: at, weeklyTokenLimit: 5, access: 'edit' };
const task = newTask({ ...about, author: 'owner', createdAt: at });

test('a flaw is named by its place, with what was meant', () => {
  const flawIn = (schema, value) => () => validate(schema, value, (flaw) => new Error(flaw));
  expect(flawIn(Agent, { ...agent, acess: 'read' })).toThrow('"acess" is not a known field. Did you mean "access"?');
  expect(flawIn(WeekFile, { tasks: [{ ...task, title: ' ' }] })).toThrow(
    '"tasks[0].title" must be text that is not empty, not " ".',
  );
});
