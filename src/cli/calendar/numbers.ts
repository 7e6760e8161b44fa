// Finds and changes tasks by their numbers in a calendar.

import { invalidInput } from '../../core/errors.ts';
import { clip } from '../../core/text/text.ts';
import type { Session } from '../session.ts';
import { taskList } from '../views/tasks.ts';
import type { Numbered } from './grid.ts';

const SETTABLE = ['pending', 'completed', 'failed', 'skipped'] as const;

export function taskNumbered(tasks: readonly Numbered[], typed: string): Numbered {
  const name = typed.normalize('NFKC').trim().replace(/^#/, '');
  const task = tasks.find(({ id, number }) => name === id || name === String(number));
  if (task) return task;
  throw invalidInput(
    `This calendar has no task ${clip(name, 60)}.`,
    'Give the same agent and --week as for the calendar in which you read the number.',
  );
}

export async function setStatuses(cli: Session, tasks: readonly Numbered[], edits: readonly string[]): Promise<void> {
  const changes = edits.map((edit) => {
    const [name = '', word = ''] = edit.split('=');
    const status = SETTABLE.find(
      (each) =>
        each ===
        word
          .trim()
          .toLowerCase()
          .replace(/^done$/, 'completed'),
    );
    if (status) return { task: taskNumbered(tasks, name), status };
    throw invalidInput(`"${clip(edit, 60)}" is not a number with a status.`, `Write 3=${SETTABLE.join(', 3=')}.`);
  });
  const changed = [];
  try {
    for (const { task, status } of changes) {
      const { id, agent } = task;
      changed.push(task.status === status ? task : (await cli.aweek.tasks.setStatus({ id, agent, status })).task);
    }
  } finally {
    // Those before a refused one have been changed, and the owner must see that.
    if (changed.length > 0) cli.show({ tasks: changed }, (result) => taskList(result.tasks, true));
  }
}
