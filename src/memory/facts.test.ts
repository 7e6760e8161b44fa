import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Task } from '../core/task/task.ts';
import { oneLine } from '../core/text/text.ts';
import { Transaction } from '../store/files.ts';
import { addFeedback, readFeedback } from './facts.ts';

const words = fc
  .string({
    unit: fc.constantFrom('a', '한', ' ', '\n', ', ', '(', ')', '~~', '- ', '#', '<!--', '-->', '(2027-01-01)'),
  })
  .filter((text) => text.trim() !== '');

test('feedback reads back with its task, whatever it says and whatever the task is called', () => {
  const property = fc.property(fc.array(fc.tuple(words, words), { maxLength: 4 }), (given) => {
    // It is never committed, so the folder need not exist.
    const tx = new Transaction('/no-such-project');
    for (const [text, title] of given)
      addFeedback(tx, { id: 'task-1', agent: 'ada', title } as Task, text, '2027-03-01');
    expect(readFeedback(tx, 'ada')).toEqual(
      given.map(([text, title]) => ({
        text: oneLine(text),
        date: '2027-03-01',
        taskId: 'task-1',
        title: oneLine(title).replaceAll('(', '[').replaceAll(')', ']'),
      })),
    );
  });
  fc.assert(property, { seed: 1 });
});
