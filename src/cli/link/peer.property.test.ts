import { PassThrough, Writable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded, textFrom } from '../../../test/support/properties.ts';
import { AweekError } from '../../core/errors.ts';
import { Peer } from './peer.ts';

/** Passes each message on in pieces of `size` bytes, after what a login shell has printed. */
function wire(noise: string, size: number): { from: Writable; to: PassThrough } {
  const to = new PassThrough();
  const from = new Writable({
    write(message, _, done) {
      const bytes = Buffer.concat([Buffer.from(noise), message]);
      for (let at = 0; at < bytes.length; at += size) to.write(bytes.subarray(at, at + size));
      done();
    },
  });
  return { from, to };
}

test('each request gets its own answer or error, wherever the bytes are cut and whatever a shell prints', async () => {
  const text = textFrom(...'a"\\\n\r\0\u2028日😀', '\naweek-link:{"id":1}\n');
  const requests = fc.array(fc.record({ text, fails: fc.boolean() }), { minLength: 1, maxLength: 5 });
  const noise = textFrom('Welcome', '\r\n', '{"id":1}', '\x1b[0m', 'é');
  const holds = fc.asyncProperty(requests, noise, fc.integer({ min: 1, max: 40 }), async (inputs, printed, size) => {
    const [out, back] = [wire(printed, size), wire(printed, size)];
    const laptop = new Peer<{ echo(input: (typeof inputs)[number]): string }>(back.to, out.from);
    new Peer(out.to, back.from).offer({
      echo: ({ text, fails }) => (fails ? Promise.reject(new AweekError('ETEST', 'No.', `Try ${text}`)) : text),
    });
    const answers = inputs.map((input) => laptop.ask('echo', input).catch(({ code, hint }) => [code, hint]));
    expect(await Promise.all(answers)).toEqual(
      inputs.map(({ text, fails }) => (fails ? ['ETEST', `Try ${text}`] : text)),
    );
  });
  await fc.assert(holds, { ...seeded(100), timeout: 60_000, endOnFailure: true });
});
