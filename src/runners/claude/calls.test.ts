import { expect, test } from 'vitest';
import type { TurnRequest } from '../runner.ts';
import { Calls } from './calls.ts';

const bounds = { access: 'read', allow: [], deny: [], projectDir: '/nowhere' };
const request = { bounds, folder: '/nowhere', env: { HOME: '/no/home' } } as unknown as TurnRequest;

test.each(['Invented', 'constructor', 'toString', '__proto__'])(
  'a call to a made-up tool, %s, is recorded and refused',
  (tool) => {
    const calls = new Calls(request);
    const events = [...calls.announce({ id: 'call-1', tool, input: {} }), ...calls.ended('call-1', true)];
    expect(events).toMatchObject([
      { type: 'tool-call', tool },
      { type: 'denial', action: 'other', target: tool },
    ]);
  },
);
