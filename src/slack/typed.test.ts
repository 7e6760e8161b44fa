import { expect, test } from 'vitest';
import { readAddress, readResultCommand } from './typed.ts';

test.each([
  'revise: shorter',
  'Revise : shorter',
  'REVISE:shorter',
  'revise\u00a0：\nshorter',
  'Revise, shorter',
  'Revise shorter',
  '`revise: shorter`',
  '*Revise:* shorter',
])('%j asks for a revision', (text) => {
  expect(readResultCommand(text)).toEqual({ verb: 'revise', words: 'shorter' });
});

test.each(['writer: shorter', 'Writer  : shorter', '@Writer:shorter', '*writer*: shorter'])(
  '%j is for writer',
  (text) => {
    expect(readAddress(text)).toEqual({ to: 'writer', words: 'shorter' });
  },
);

test('a command may name its task', () => {
  expect(readResultCommand('Show `task-1a2b`.')).toEqual({ verb: 'show', id: 'task-1a2b', words: '' });
  expect(readResultCommand('revise Routine-1a-20270104T0900: no: less')).toEqual({
    verb: 'revise',
    id: 'routine-1a-20270104T0900',
    words: 'no: less',
  });
});

test.each(['Show me why', 'accept it if the tests pass', 'Accept?', 'Revised yet?', 'discard: the intro', 'shower'])(
  '%j is no command',
  (text) => expect(readResultCommand(text)).toBeUndefined(),
);
