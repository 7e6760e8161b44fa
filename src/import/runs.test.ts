import fc from 'fast-check';
import { expect, test } from 'vitest';
import { oldRuns } from './runs.ts';
import type { OldData } from './schemas.ts';

function imported(stdout: string) {
  const activity = [{ timestamp: '2026-04-01T09:00:00Z', status: 'completed', metadata: { result: { stdout } } }];
  const data = { slug: 'ada', activity, usage: [], artifacts: [] } as OldData;
  return [...oldRuns(data, () => undefined)][0];
}

test("an old run's output gives its whole lines, among any noise and wherever it was cut off", () => {
  const noise = fc.oneof(fc.string(), fc.json());
  const said = fc.array(fc.tuple(noise, fc.string({ unit: 'grapheme' })));
  const line = (text: string) => JSON.stringify({ type: 'assistant', message: { content: [{ type: 'text', text }] } });
  const property = fc.property(said, fc.nat(line('cut').length - 1), (pairs, cut) => {
    const lines = [...pairs.flatMap(([other, text]) => [other, line(text)]), line('cut').slice(0, cut)];
    expect(imported(lines.join('\n')).transcript).toMatchObject(pairs.map(([, text]) => ({ type: 'text', text })));
  });
  fc.assert(property, { seed: 1 });
});
