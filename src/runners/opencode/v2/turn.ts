// One turn of OpenCode 2: its server's events and its plugin's questions in, a run's events out.
// Every other session on the server is a subagent's.
import type { Ending } from '../../../core/outcome/ending.ts';
import type { TurnEvent, TurnRequest } from '../../runner.ts';
import { usageChanges } from '../../tally.ts';
import { charactersSent, type Spent } from '../amounts.ts';
import { endingOfStep, UNGATED } from '../endings.ts';
import type { Shims } from '../shims.ts';
import { Calls } from './calls.ts';
import { endingOfError, endingOfRetry } from './ending.ts';
import { SessionsMeter } from './meter.ts';
import type { Reply } from './plugin.ts';
import type { ModelName, ServerEvent, ToolCall } from './protocol.ts';

export type Inbound =
  | ServerEvent
  | { type: 'call'; call: ToolCall; reply: Reply }
  /** `totals` are the session's, read while its request is held. */
  | { type: 'step'; sessionID: string; model: ModelName; totals: Spent; reply: Reply }
  | { type: 'output' };

export class Turn {
  /** Set once the main session has stopped working. */
  verdict?: Ending;
  /** Set when aweek has seen enough to stop the session. It stands, whatever the server says next. */
  givenUp?: Ending;
  readonly #session: string;
  readonly #calls: Calls;
  readonly #meter: SessionsMeter;
  readonly #changes = usageChanges();
  #announced = false;
  #lastTexts: string[] = [];
  #lastReason?: string;

  constructor(session: string, request: TurnRequest, shims: Shims) {
    this.#session = session;
    this.#calls = new Calls(request, shims);
    this.#meter = new SessionsMeter(charactersSent(request));
  }

  *read(event: Inbound): Generator<TurnEvent> {
    switch (event.type) {
      case 'step':
        this.#meter.beforeRequest(event.sessionID, `${event.model.providerID}/${event.model.id}`, event.totals);
        // Whoever meters the run sees this before the request is let go.
        yield* this.#changes(this.#meter);
        return event.reply();
      case 'call':
        return yield* this.#calls.asked(event.call, event.reply);
      // A request that fails outright is a step to OpenCode too, so one counts only from its first content.
      case 'session.text.started':
      case 'session.reasoning.started':
        return yield* this.#answering(event.data.sessionID);
      case 'session.step.ended':
        yield* this.#answering(event.data.sessionID);
        if (this.#isMain(event)) this.#lastReason = event.data.finish;
        this.#meter.stepEnded(event.data.sessionID, event.data);
        return yield* this.#usage(event);
      case 'session.step.failed':
        if (event.data.tokens) yield* this.#answering(event.data.sessionID);
        this.#meter.stepEnded(event.data.sessionID, event.data);
        return yield* this.#usage(event);
      case 'session.usage.updated':
        this.#meter.totalsChanged(event.data.sessionID, event.data);
        return yield* this.#usage(event);
      case 'session.text.delta':
        return yield this.#isMain(event) ? { type: 'text-delta', text: event.data.delta } : { type: 'activity' };
      case 'session.text.ended':
        if (!event.data.text) return;
        if (this.#isMain(event)) this.#lastTexts.push(event.data.text);
        return yield { type: 'text', text: event.data.text, ...this.#origin(event) };
      case 'session.tool.input.started':
        yield* this.#answering(event.data.sessionID);
        return yield* this.#calls.began(event.data.id, event.data.name, this.#origin(event));
      case 'session.tool.called':
        return yield* this.#calls.announce(event.data.id, event.data.input);
      case 'session.tool.success':
        return yield* this.#calls.succeeded(event.data.id, event.data);
      case 'session.tool.failed':
        return yield* this.#calls.failed(event.data.id, event.data.error);
      case 'session.retry.scheduled':
        this.givenUp ??= endingOfRetry(event.data);
        return yield { type: 'activity' };
      case 'session.execution.succeeded':
        if (this.#isMain(event)) this.verdict = endingOfStep(this.#lastReason, this.#lastTexts.join('\n'));
        return;
      case 'session.execution.failed':
        if (this.#isMain(event)) this.verdict = endingOfError(event.data.error);
        return;
      case 'session.execution.interrupted':
        if (this.#isMain(event)) this.verdict = endingOfStep('interrupted', '');
        return;
      default:
        if (/^(session\.|output$)/.test(event.type)) yield { type: 'activity' };
    }
  }

  /** Call once the server has gone. */
  lastUsage(): TurnEvent[] {
    this.#meter.estimateOpenSteps();
    return this.#changes(this.#meter);
  }

  *#answering(session: string): Generator<TurnEvent> {
    if (this.#meter.isAnswering(session)) return;
    if (!this.#meter.knows(session)) this.givenUp ??= UNGATED;
    this.#meter.stepBegan(session);
    if (session === this.#session) {
      [this.#lastReason, this.#lastTexts] = [undefined, []];
      // Until the model has answered there is nothing to resume.
      if (!this.#announced) yield { type: 'conversation', id: session };
      this.#announced = true;
    }
    yield* this.#changes(this.#meter);
  }

  /** The last step's usage comes with the ending, so that crossing a budget cannot stop work that is done. */
  #usage(event: { data: { sessionID: string } }): TurnEvent[] {
    return this.#isMain(event) && this.#lastReason === 'stop' ? [] : this.#changes(this.#meter);
  }

  #isMain({ data }: { data: { sessionID: string } }): boolean {
    return data.sessionID === this.#session;
  }

  #origin(event: { data: { sessionID: string } }): { subagent?: true } {
    return this.#isMain(event) ? {} : { subagent: true };
  }
}
