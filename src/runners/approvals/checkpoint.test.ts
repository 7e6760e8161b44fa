import { expect, test } from 'vitest';
import { attemptsOf } from '../claude/tools.ts';
import { Checkpoint } from './checkpoint.ts';

function checkpointWith(more) {
  const letOut = [];
  const bounds = { access: 'edit', allow: [], deny: [], projectDir: '/project', decisions: [], ...more };
  const checkpoint = new Checkpoint({ bounds, folder: '/project' });
  let calls = 0;
  function run(command, cwd?) {
    const attempts = attemptsOf('Bash', { command }).map((attempt) => ({ ...attempt, cwd }));
    const call = { id: `call-${++calls}`, tool: 'Bash', input: { command }, attempts };
    return [...checkpoint.decide(call, undefined, { confinement: { letOut: (line) => letOut.push(line) } })];
  }
  return { checkpoint, run, letOut };
}

test('an approval is for the folder in which the command was shown', () => {
  const ask = ['rm *'];
  const [{ call }] = checkpointWith({ ask }).run('rm -r build', '/project/web');
  const { run } = checkpointWith({ ask, decisions: [{ id: call.id }] });
  expect(call.cwd).toBe('web');
  expect(run('rm -r build', 'web')).toEqual([{ type: 'approval-used', id: call.id }]);
  expect(checkpointWith({ ask, decisions: [{ id: call.id }] }).run('rm -r build')).toMatchObject([{ parked: true }]);
});

test('a parked command stays in the sandbox, and one that the sandbox blocked leaves it once', () => {
  const sandbox = { hosts: [] };
  const [parked] = checkpointWith({ sandbox, ask: ['make *'] }).run('make');
  expect(parked.call.outside).toBeUndefined();

  const first = checkpointWith({ sandbox });
  first.run('make');
  const { call } = first.checkpoint.withCall({ action: 'network', target: 'example.com', callId: 'call-1' });
  const { run, letOut } = checkpointWith({ sandbox, decisions: [{ id: call.id, outside: call.outside }] });
  expect([run('make'), run('make')]).toEqual([[{ type: 'approval-used', id: call.id }], []]);
  expect(letOut).toEqual(['make']);
});

test('no more is parked than the owner can be asked to read', () => {
  const { run } = checkpointWith({ ask: ['echo *'] });
  expect(run(`echo ${'a'.repeat(64_000)}`)).toMatchObject([{ final: true }]);
  const denials = Array.from({ length: 11 }, (_, at) => run(`echo ${at}`)[0]);
  expect(denials.map(({ parked }) => parked)).toEqual([...Array(10).fill(true), undefined]);
});
