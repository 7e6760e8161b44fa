import { expect, test } from 'vitest';
import { AweekError } from '../../core/errors.ts';
import { Follower, followTask } from './follow.ts';

function following(code: string) {
  const shown = { task: { agent: 'writer' }, runs: [{ id: 'run-1', agent: 'writer' }] };
  const transcript = () => Promise.reject(new AweekError(code, 'It failed.', ''));
  const cli = { options: {}, aweek: { tasks: { show: async () => shown }, runs: { transcript } } };
  return followTask(cli, { id: 'task-1' }, new Follower(cli), () => false);
}

test('a run that is dropped just after it was listed is no error, though any other failure is', async () => {
  expect(await following('EUNKNOWN_RUN')).toMatchObject({ task: { agent: 'writer' } });
  await expect(following('EBAD_FILE')).rejects.toThrow('It failed.');
});
