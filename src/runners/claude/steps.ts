// Holds each of Claude Code's model calls, by leaving the hook before it unanswered, until the calls that came before are
// on record and the limits have room.
import { REPEAT_WARNING } from '../../core/outcome/repeats.ts';
import type { Pace, TurnEvent } from '../runner.ts';
import type { Threads } from '../threads.ts';
import { MAIN, type StepHook, type ToolHook } from './protocol.ts';

/** On a subscription the CLI asks its service for the plan's limits along with its totals, and that may hang. */
const TOTALS_WAIT_MS = 15_000;
/** Tools that call a model without that showing in the stream. */
const HAS_HIDDEN_SPEND = /^(Agent|Skill|WebFetch|WebSearch)$/;
/** The ones that call the model directly, rather than through a subagent. */
const IS_A_STEP = /^(WebFetch|WebSearch)$/;

export class Steps {
  /** Set once a conversation has gone on repeating itself after a warning. */
  isRepeating = false;
  totalsAreCheap = true;
  readonly #pace: Pace;
  readonly #threads: Threads;
  readonly #askTotals: (id: string) => void;
  /** What is to be done once the CLI has given its totals, by the id of the question. */
  readonly #afterTotals = new Map<string, () => void>();
  /** The subagents and calls under way whose spend only the totals show. */
  readonly #unseen = new Set<string>();

  constructor(pace: Pace, threads: Threads, askTotals: (id: string) => void) {
    this.#pace = pace;
    this.#threads = threads;
    this.#askTotals = askTotals;
  }

  hold(thread: string, begin: () => void): void {
    this.#pace.open(thread);
    this.#pace.hold(begin);
  }

  /** For a call that is allowed. */
  beforeCall({ agent_id: subagent, tool_name: tool, tool_use_id: call }: ToolHook, begin: () => void): void {
    if (subagent && HAS_HIDDEN_SPEND.test(tool)) this.#pace.calling(subagent);
    if (IS_A_STEP.test(tool)) {
      this.#unseen.add(call);
      this.hold(call, begin);
    } else begin();
  }

  *beforeStep(id: string, hook: StepHook, answer: (response: object) => void): Generator<TurnEvent> {
    const { agent_id: subagent, hook_event_name: hookEventName, tool_calls: calls = [] } = hook;
    const thread = subagent ?? MAIN;
    if (subagent) this.#unseen.add(subagent);
    for (const { tool_name: tool, tool_input: input, tool_response: output = '' } of calls)
      this.#threads.callEnded(thread, tool, input, JSON.stringify(output));
    const repetition = this.#threads.review(thread);
    this.isRepeating ||= repetition === 'stop';
    if (this.isRepeating) return;
    if (repetition) yield { type: 'repeating', subagent: thread !== MAIN };
    const response = repetition ? { hookSpecificOutput: { hookEventName, additionalContext: REPEAT_WARNING } } : {};
    const hold = (): void => this.hold(thread, () => answer(response));
    const needsTotals = subagent || calls.some(({ tool_name: tool }) => HAS_HIDDEN_SPEND.test(tool));
    if (this.totalsAreCheap || needsTotals) this.#withTotals(id, hold);
    else hold();
  }

  /** A subagent or a call has ended. This may be called twice for one, since a subagent that fails has no hook. */
  ended(thread: string, then?: () => void): void {
    const close = (): void => {
      this.#pace.close(thread);
      then?.();
    };
    if (this.#unseen.delete(thread)) this.#withTotals(`ended-${thread}`, close);
    else then?.();
  }

  /** Call once the totals that were asked for under this id are on record. */
  release(id: string): void {
    const then = this.#afterTotals.get(id);
    this.#afterTotals.delete(id);
    then?.();
  }

  /** Call once the CLI has exited. The pacer outlives the turn, so pending callbacks must not reach it. */
  abandon(): void {
    this.#afterTotals.clear();
  }

  #withTotals(id: string, then: () => void): void {
    this.#afterTotals.set(id, then);
    this.#askTotals(id);
    setTimeout(() => this.release(id), TOTALS_WAIT_MS).unref();
  }
}
