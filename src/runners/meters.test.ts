import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sumUsage } from '../core/budget/usage.ts';
import { ClaudeMeter } from './claude/meter.ts';
import { OpenCodeMeter } from './opencode/v1/meter.ts';

const count = fc.integer({ min: 1, max: 100_000 });
const step = fc.record({ input: count, output: count, cacheRead: count, bySubagent: fc.boolean() });
const steps = fc.array(step, { minLength: 1 });

function added(all) {
  const sum = (amount: string) => all.reduce((total, each) => total + each[amount], 0);
  return { input: sum('input'), output: sum('output'), cacheRead: sum('cacheRead') };
}

test("Claude Code's steps count once each, streamed or reported, and earlier turns not at all", () => {
  const totals = (all) => {
    const { input, output, cacheRead } = added(all);
    return { 'sonnet[1m]': { inputTokens: input, outputTokens: output, cacheReadInputTokens: cacheRead } };
  };
  const holds = fc.property(fc.array(step), steps, (earlier, turn) => {
    const meter = new ClaudeMeter(() => sumUsage([]));
    meter.startFrom(totals(earlier));
    turn.forEach(({ input, output, cacheRead, bySubagent }, index) => {
      const soFar = turn.slice(0, index + 1);
      if (bySubagent) meter.report(totals([...earlier, ...soFar]));
      else {
        const usage = { input_tokens: input, output_tokens: 1, cache_read_input_tokens: cacheRead };
        meter.open({ id: `message-${index}`, model: 'sonnet', content: [], usage });
        meter.close({ output_tokens: output }, 'tool_use');
      }
      expect(meter.total()).toMatchObject([{ model: 'sonnet', ...added(soFar) }]);
    });
    meter.settle({ type: 'result', subtype: 'success', is_error: false, modelUsage: totals([...earlier, ...turn]) });
    expect(meter.total()).toEqual([{ model: 'sonnet', ...added(turn), reasoning: 0, cacheWrite: 0, costUsd: 0 }]);
  });
  fc.assert(holds, { seed: 1 });
});

test("OpenCode's steps add up over its sessions, and one cut short is charged as its session's last", () => {
  const holds = fc.property(steps, (turn) => {
    const meter = new OpenCodeMeter(() => sumUsage([]));
    for (const { input, output, cacheRead, bySubagent } of turn) {
      const sessionID = bySubagent ? 'child' : 'main';
      meter.open(sessionID, `scripted/${sessionID}`);
      meter.close({ type: 'step-finish', sessionID, tokens: { input, output, cache: { read: cacheRead } } });
    }
    expect(sumUsage(meter.total())).toMatchObject(added(turn));
    meter.open('main', 'scripted/main');
    meter.estimateOpenSteps();
    const last = turn.findLast(({ bySubagent }) => !bySubagent) ?? turn.at(-1);
    expect(sumUsage(meter.total())).toMatchObject(added([...turn, last]));
  });
  fc.assert(holds, { seed: 1 });
});
