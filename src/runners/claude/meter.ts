// What a Claude Code run has spent: the CLI's own totals, which are exact but hold only finished steps,
// plus the steps that the stream has shown since. The stream alone would miss a subagent's output.
import type { Usage } from '../../core/usage.ts';
import { amounts, byModel, countOf } from '../tally.ts';
import type { ApiMessage, ApiUsage, ModelUsage, ResultLine } from './protocol.ts';

interface Step {
  usage: Usage;
  /** The main agent's step, streaming or cut short. Its output count is a placeholder. */
  open: boolean;
  /** The CLI's totals hold it. */
  reported: boolean;
}

export class ClaudeMeter {
  /** The CLI's totals run on from earlier turns of a resumed conversation. */
  #earlier: Usage[] = [];
  #reported: Usage[] = [];
  /** What results have reported so far. Each result adds to it. */
  #settled: Usage[] = [];
  readonly #steps = new Map<string, Step>();
  #streaming?: Step;

  startFrom(totals: ModelUsage): void {
    this.#earlier = readTotals(totals);
  }

  /** The main agent's step has begun. */
  open(message: ApiMessage): void {
    this.#streaming = this.see(message);
    this.#streaming.open = true;
  }

  close(usage: ApiUsage = {}): void {
    if (!this.#streaming) return;
    raise(this.#streaming, usage);
    this.#streaming.open = false;
  }

  /** Any sight of a message. Each of its blocks repeats its usage. */
  see({ id, model, usage = {} }: ApiMessage): Step {
    const step = this.#steps.get(id) ?? { usage: { model, ...amounts(() => 0) }, open: false, reported: false };
    this.#steps.set(id, step);
    raise(step, usage);
    return step;
  }

  /** The CLI's totals for the whole conversation. */
  report(totals: ModelUsage): void {
    this.#replace(
      readTotals(totals).map((total): Usage => {
        const earlier = this.#earlier.find(({ model }) => model === total.model);
        return { ...total, ...amounts((amount) => Math.max(0, total[amount] - (earlier?.[amount] ?? 0))) };
      }),
    );
  }

  settle({ model_usage_since_last_result: recent, modelUsage = {} }: ResultLine): void {
    this.#settled.push(...readTotals(recent ?? {}));
    if (recent) this.#replace(this.#settled);
    else this.report(modelUsage);
  }

  total(): Usage[] {
    const unreported = [...this.#steps.values()].filter((step) => !step.reported);
    return byModel([...this.#reported, ...unreported.map((step) => step.usage)]);
  }

  /** Call once the CLI has gone. A step that was cut short is charged the output of the one before. */
  estimateOpenSteps(): void {
    let before = 0;
    for (const step of this.#steps.values()) {
      if (step.open) step.usage = { ...step.usage, output: Math.max(step.usage.output, before), estimated: true };
      before = step.usage.output;
    }
  }

  #replace(spent: Usage[]): void {
    const totals = byModel(spent);
    // A CLI that fails on its way out reports nothing, which must not wipe what it said before.
    if (totals.length === 0) return;
    this.#reported = totals;
    for (const step of this.#steps.values()) step.reported = !step.open;
  }
}

function raise(step: Step, seen: ApiUsage): void {
  const { usage } = step;
  usage.input = Math.max(usage.input, countOf(seen.input_tokens));
  usage.output = Math.max(usage.output, countOf(seen.output_tokens));
  usage.cacheWrite = Math.max(usage.cacheWrite, countOf(seen.cache_creation_input_tokens));
  usage.cacheRead = Math.max(usage.cacheRead, countOf(seen.cache_read_input_tokens));
}

function readTotals(totals: ModelUsage): Usage[] {
  return byModel(
    Object.entries(totals).map(([model, total]) => ({
      // The totals name a long-context model `name[1m]`, and the stream names it `name`.
      model: model.replace(/\[.*\]$/, ''),
      input: countOf(total.inputTokens),
      // Thinking is billed as output and is counted there.
      output: countOf(total.outputTokens),
      reasoning: 0,
      cacheWrite: countOf(total.cacheCreationInputTokens),
      cacheRead: countOf(total.cacheReadInputTokens),
      costUsd: Math.max(0, total.costUSD ?? 0),
    })),
  );
}
