// What a Claude Code run has spent: the CLI's own totals, which hold every step that is over,
// plus the steps that the stream has shown since. The stream alone would miss a subagent's output.
import { countedTokens, sumUsage, type Usage } from '../../core/usage.ts';
import { amounts, byModel, countOf } from '../tally.ts';
import type { ApiMessage, ApiUsage, ModelUsage, ResultLine } from './protocol.ts';

export class ClaudeMeter {
  /** The CLI's totals run on from earlier turns of a resumed conversation. */
  #earlier: Usage[] = [];
  #reported: Usage[] = [];
  readonly #seen = new Set<string>();
  /** By message id. */
  readonly #unreported = new Map<string, Usage>();
  /** What is added to the steps that were cut short, whose true output the provider never told. */
  readonly #estimates: Usage[] = [];
  /** The main agent's step in progress. Its output count is a placeholder. */
  #streaming?: Usage;
  #previousOutput = 0;

  startFrom(totals: ModelUsage): void {
    this.#earlier = readTotals(totals);
  }

  /** The main agent's step has begun. */
  open(message: ApiMessage): void {
    this.cut();
    this.#streaming = this.see(message);
  }

  /** Without a reason, the counts are the CLI's guess for a step that it has abandoned. */
  close(usage: ApiUsage = {}, reason?: string | null): void {
    if (!this.#streaming) return;
    raise(this.#streaming, usage);
    if (!reason) return;
    this.#previousOutput = this.#streaming.output;
    this.#streaming = undefined;
  }

  /** The step in progress, if any, will not finish. It is charged the output of the one before. */
  cut(): void {
    if (!this.#streaming) return;
    this.#estimate(this.#streaming.model, Math.max(0, this.#previousOutput - this.#streaming.output));
    this.#streaming = undefined;
  }

  /** Any sight of a message. Each of its blocks repeats its usage. */
  see({ id, model, usage = {} }: ApiMessage): Usage | undefined {
    if (!this.#seen.has(id)) this.#unreported.set(id, { model, ...amounts(() => 0) });
    this.#seen.add(id);
    const step = this.#unreported.get(id);
    if (step) raise(step, usage);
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

  settle({ modelUsage = {}, terminal_reason: reason }: ResultLine): void {
    const sent = (): number => countedTokens({ ...sumUsage(this.total()), output: 0 });
    const known = sent();
    this.cut();
    this.report(modelUsage);
    // A stop that reveals a step nobody saw has cut a subagent short, and that step's output is the CLI's guess.
    const last = this.#reported.at(-1);
    if (last && reason === 'aborted_tools' && sent() > known) this.#estimate(last.model, 0);
  }

  total(): Usage[] {
    return byModel([...this.#reported, ...this.#unreported.values(), ...this.#estimates]);
  }

  #estimate(model: string, output: number): void {
    this.#estimates.push({ model, ...amounts(() => 0), output, estimated: true });
  }

  #replace(spent: Usage[]): void {
    const totals = byModel(spent);
    // A CLI that fails on its way out reports nothing, which must not wipe what it said before.
    if (totals.length === 0) return;
    this.#reported = totals;
    for (const [id, step] of this.#unreported) if (step !== this.#streaming) this.#unreported.delete(id);
  }
}

function raise(step: Usage, seen: ApiUsage): void {
  step.input = Math.max(step.input, countOf(seen.input_tokens));
  step.output = Math.max(step.output, countOf(seen.output_tokens));
  step.cacheWrite = Math.max(step.cacheWrite, countOf(seen.cache_creation_input_tokens));
  step.cacheRead = Math.max(step.cacheRead, countOf(seen.cache_read_input_tokens));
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
