// One turn of OpenCode 2: its server's events and its plugin's questions in, a run's events out.
// Every other session on the server is a subagent's.

import type { ModelRef, OpenCodeEvent } from '@opencode/client';
import type { Ending } from '../../../core/outcome/ending.ts';
import { REPEAT_WARNING } from '../../../core/outcome/repeats.ts';
import type { Pace, TurnEvent, TurnRequest } from '../../runner.ts';
import { usageChanges } from '../../tally.ts';
import { REPEATING, Threads, UNPACED } from '../../threads.ts';
import type { Spent } from '../amounts.ts';
import { endingOfStep, UNGATED } from '../endings.ts';
import type { Shims } from '../shims.ts';
import { Calls } from './calls.ts';
import { endingOfError, endingOfRetry } from './ending.ts';
import { SessionsMeter } from './meter.ts';
import type { CallQuestion, Reply } from './plugin.ts';

interface ContextQuestion {
  type: 'context';
  sessionID: string;
  bytes: number;
  reply: Reply;
}

export type Inbound =
  | OpenCodeEvent
  | { type: 'call'; call: CallQuestion; reply: Reply }
  /** `totals` are the session's, read while its request is held. */
  | { type: 'step'; sessionID: string; model: ModelRef; totals: Spent; reply: Reply }
  | ContextQuestion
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
  readonly #threads: Threads;
  readonly #pace: Pace;
  /** The sessions whose step has begun and not ended. The question about the next can overtake that end, and waits here. */
  readonly #underWay = new Map<string, ContextQuestion | undefined>();
  #announced = false;
  #lastTexts: string[] = [];
  #lastReason?: string;

  constructor(session: string, request: TurnRequest, shims: Shims) {
    this.#session = session;
    this.#threads = new Threads(request);
    this.#pace = request.pace ?? UNPACED;
    this.#calls = new Calls(request, shims, this.#threads);
    this.#meter = new SessionsMeter((id) => this.#threads.estimate(id));
  }

  *read(event: Inbound): Generator<TurnEvent> {
    switch (event.type) {
      case 'step':
        this.#meter.beforeRequest(event.sessionID, `${event.model.providerID}/${event.model.id}`, event.totals);
        // Whoever meters the run sees this before the request is let go.
        yield* this.#changes(this.#meter);
        this.#pace.open(event.sessionID);
        return this.#pace.hold(() => event.reply());
      case 'context':
        if (this.#underWay.has(event.sessionID)) return void this.#underWay.set(event.sessionID, event);
        return yield* this.#review(event);
      case 'session.step.started':
        if (!this.#underWay.has(event.data.sessionID)) this.#underWay.set(event.data.sessionID, undefined);
        return yield { type: 'activity' };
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
        return yield* this.#stepOver(event);
      case 'session.step.failed':
        if (event.data.tokens) yield* this.#answering(event.data.sessionID);
        this.#meter.stepEnded(event.data.sessionID, event.data);
        return yield* this.#stepOver(event);
      case 'session.usage.updated':
        this.#meter.totalsChanged(event.data.sessionID, event.data);
        if (!this.#isLastStep(event)) yield* this.#changes(this.#meter);
        return;
      case 'session.text.delta':
        return yield this.#isMain(event) ? { type: 'text-delta', text: event.data.delta } : { type: 'activity' };
      case 'session.reasoning.ended':
        this.#threads.answered(event.data.sessionID, event.data.assistantMessageID, event.data.text);
        return yield { type: 'activity' };
      case 'session.text.ended':
        this.#threads.answered(event.data.sessionID, event.data.assistantMessageID, event.data.text);
        if (!event.data.text) return;
        if (this.#isMain(event)) this.#lastTexts.push(event.data.text);
        return yield { type: 'text', text: event.data.text, ...this.#origin(event) };
      case 'session.tool.input.started':
        yield* this.#answering(event.data.sessionID);
        if (event.data.name === 'subagent') this.#pace.calling(event.data.sessionID);
        return yield* this.#calls.began(event.data, this.#origin(event));
      case 'session.tool.called':
        this.#threads.answered(
          event.data.sessionID,
          event.data.assistantMessageID,
          JSON.stringify(event.data.input ?? {}),
        );
        return yield* this.#calls.announce(event.data.id, event.data.input);
      case 'session.tool.success':
        return yield* this.#calls.succeeded(event.data.id, event.data);
      case 'session.tool.failed':
        return yield* this.#calls.failed(event.data.id, event.data.error);
      case 'session.retry.scheduled':
        this.givenUp ??= endingOfRetry(event.data);
        yield* this.#stepOver(event);
        return yield { type: 'activity' };
      case 'session.execution.succeeded':
        if (this.#isMain(event)) this.verdict = endingOfStep(this.#lastReason, this.#lastTexts.join('\n'));
        return yield* this.#stepOver(event);
      case 'session.execution.failed':
        if (this.#isMain(event)) this.verdict = endingOfError(event.data.error);
        return yield* this.#stepOver(event);
      case 'session.execution.interrupted':
        if (this.#isMain(event)) this.verdict = endingOfStep('interrupted', '');
        return yield* this.#stepOver(event);
      default:
        if (/^(session\.|output$)/.test(event.type)) yield { type: 'activity' };
    }
  }

  /** Call once the server has gone. */
  lastUsage(): TurnEvent[] {
    this.#meter.estimateOpenSteps();
    return this.#changes(this.#meter);
  }

  *#stepOver(event: { data: { sessionID: string } }): Generator<TurnEvent> {
    const { sessionID: session } = event.data;
    const next = this.#underWay.get(session);
    if (!this.#isLastStep(event) && !this.verdict) {
      yield* this.#changes(this.#meter);
      this.#pace.close(session);
    }
    this.#underWay.delete(session);
    if (next) yield* this.#review(next);
  }

  *#review({ sessionID: session, bytes, reply }: ContextQuestion): Generator<TurnEvent> {
    this.#threads.resize(session, bytes);
    const repetition = this.#threads.review(session);
    if (repetition === 'stop') this.givenUp ??= REPEATING;
    if (this.givenUp) return;
    if (repetition) yield { type: 'repeating', subagent: session !== this.#session };
    reply({ note: repetition && `<system-reminder>${REPEAT_WARNING}</system-reminder>` });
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
  #isLastStep(event: { data: { sessionID: string } }): boolean {
    return this.#isMain(event) && this.#lastReason === 'stop';
  }

  #isMain({ data }: { data: { sessionID: string } }): boolean {
    return data.sessionID === this.#session;
  }

  #origin(event: { data: { sessionID: string } }): { subagent?: true } {
    return this.#isMain(event) ? {} : { subagent: true };
  }
}
