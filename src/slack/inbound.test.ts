import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SlackThread } from '../core/fields.ts';
import { readInbound } from './inbound.ts';

const place = { ts: '1767225600.000200', thread_ts: '1767225600.000100' };
const event = { type: 'message', channel: 'D1', user: 'U1', text: 'hello', ...place };
const press = { type: 'block_actions', user: { id: 'U1' }, channel: { id: 'D1' }, message: place, actions: [] };

test('a payload with any one field changed is passed over, or names a sender and a thread that can be stored', () => {
  const sound = { threadKey: 'slack:D1:1767225600.000100', user: 'U1' };
  expect([readInbound({ event }, 'UBOT'), readInbound(press, 'UBOT')]).toMatchObject([sound, sound]);

  const changed = (fields: object, ...more: string[]) =>
    fc
      .tuple(fc.constantFrom(...Object.keys(fields), ...more), fc.oneof(fc.string(), fc.jsonValue()))
      .map(([name, value]) => ({ ...fields, [name]: value }));
  const payloads = fc.oneof(
    changed(event, 'subtype', 'files').map((event) => ({ event })),
    changed(press, 'event'),
  );
  const property = fc.property(payloads, (payload) => {
    const inbound = readInbound(payload, 'UBOT');
    if (inbound)
      expect(inbound).toMatchObject({
        threadKey: expect.stringMatching(SlackThread.pattern),
        user: expect.any(String),
      });
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
