// What a Claude Code run has spent: the CLI's own totals, which hold every step that is over,
// plus the main agent's steps that the stream has shown since. The stream alone would miss a subagent's output.
import { type Amounts, countedTokens, sumUsage, type Usage } from '../../core/budget/usage.ts';
import { amounts, beyond, byModel, countOf, lacksInput, larger, type Meter } from '../tally.ts';
import type { ApiMessage, ApiUsage, ModelUsage, ResultLine } from './protocol.ts';

export class ClaudeMeter implements Meter {
  /** The CLI's totals run on from earlier turns of a resumed conversation. */
  #earlier: Usage[] = [];
  #reported: Usage[] = [];
  #unreported: Usage[] = [];
  /** What is added to the steps that were cut short, whose true output the provider never told. */
  readonly #estimates: Usage[] = [];
  /** The main agent's step in progress. Its output count is a placeholder. */
  #streaming?: Usage;
  #previous?: Usage;
  /** By message, the subagents' steps that came without counts. */
  readonly #uncounted = new Map<string, Usage>();
  /** Whether the provider has given any counts, and whether it gives them only as an answer ends. */
  #providerCounts: boolean;
  #countsLate = false;
  readonly #estimate: () => Amounts;

  /** `estimate` is for the main agent's present step. */
  constructor(estimate: () => Amounts, providerCounts = false) {
    this.#estimate = estimate;
    this.#providerCounts = providerCounts;
  }

  startFrom(totals: ModelUsage): void {
    this.#earlier = readTotals(totals);
  }

  /** The main agent's step has begun. */
  open({ model, usage = {} }: ApiMessage): void {
    this.cut();
    this.#streaming = { model, ...amounts(() => 0) };
    raise(this.#streaming, usage);
  }

  /** The CLI also closes a step that it has abandoned, but gives no reason then. */
  close(usage: ApiUsage = {}, reason?: string | null): void {
    if (!this.#streaming || !reason) return;
    const step = this.#streaming;
    const beganEmpty = lacksInput(step);
    raise(step, usage);
    this.#streaming = undefined;
    this.#unreported.push(step);
    if (!lacksInput(step)) {
      [this.#previous, this.#providerCounts, this.#countsLate] = [step, true, beganEmpty];
    } else if (reason !== 'end_turn' || !this.#providerCounts) {
      // A gateway that does count reports zero for a cached answer. That zero is trusted only for a turn's last step.
      this.#estimates.push(this.#shortfall(step));
    }
  }

  /** The CLI's totals will hold a subagent's step, unless its provider gives no counts. */
  subagentAnswered({ id, model, usage = {} }: ApiMessage, estimate: Amounts): void {
    const step = { model, ...amounts(() => 0) };
    raise(step, usage);
    if (lacksInput(step) && !this.#countsLate) this.#uncounted.set(id, { model, ...estimate, estimated: true });
  }

  /** The step in progress, if any, will not finish. */
  cut(): void {
    if (!this.#streaming) return;
    this.#unreported.push(this.#streaming);
    this.#estimates.push(this.#shortfall(this.#streaming));
    this.#streaming = undefined;
  }

  /** The CLI's totals for the whole conversation. */
  report(totals: ModelUsage): void {
    const spent = byModel(
      readTotals(totals).map((total): Usage => {
        const earlier = this.#earlier.find(({ model }) => model === total.model);
        return { ...total, ...amounts((amount) => Math.max(0, total[amount] - (earlier?.[amount] ?? 0))) };
      }),
    );
    // A CLI that fails on its way out reports nothing, which must not wipe what it said before.
    if (spent.length === 0) return;
    this.#reported = spent;
    this.#unreported = [];
  }

  /** The CLI's last totals. They hold a step that was cut short, with an output that the CLI has guessed. */
  settle({ modelUsage = {}, terminal_reason: reason }: ResultLine): void {
    const cutModel = this.#streaming?.model;
    const expected = sumUsage([...this.total(), ...this.inProgress()]);
    this.#streaming = undefined;
    this.report(modelUsage);
    const settled = sumUsage(this.total());
    // A stop that reveals a step nobody saw may have cut a subagent short.
    const revealed = reason === 'aborted_tools' && countedTokens(settled) > countedTokens(expected);
    const model = cutModel ?? (revealed ? this.#reported.at(-1)?.model : undefined);
    const shortfall = beyond(expected, settled);
    if (model) this.#estimates.push({ model, ...shortfall, estimated: true });
  }

  total(): Usage[] {
    return byModel([...this.#reported, ...this.#unreported, ...this.#estimates, ...this.#uncounted.values()]);
  }

  inProgress(): Usage[] {
    return this.#streaming ? [this.#streaming, this.#shortfall(this.#streaming)] : [];
  }

  /**
   * The estimate to add to a step: enough to bring its output up to the previous step's, or the counts that its
   * provider left out.
   */
  #shortfall(step: Usage): Usage {
    const output = Math.max(0, (this.#previous?.output ?? 0) - step.output);
    const missing = lacksInput(step)
      ? beyond(larger(this.#estimate(), this.#previous), step)
      : { ...amounts(() => 0), output };
    return { ...missing, model: step.model, estimated: true };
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
