// One turn of OpenCode: its server's events in, a run's events out. Every other session there is a subagent's.
import type { AssistantMessage, StepFinishPart } from '@opencode-ai/sdk/v2/types';
import type { Ending } from '../../../core/outcome/ending.ts';
import type { Pace, TurnEvent } from '../../runner.ts';
import { usageChanges } from '../../tally.ts';
import { REPEATING, type Threads } from '../../threads.ts';
import { endingOfStep, ONLY_FREE_MODELS } from '../endings.ts';
import { commandResult, patchedPaths } from '../tool-results.ts';
import { endingOfError, endingOfRetry } from './ending.ts';
import { OpenCodeMeter } from './meter.ts';
import type { Permissions } from './permissions.ts';
import type { Part, ServerError, ServerEvent, ToolPart } from './protocol.ts';

/** OpenCode asks again for ever after an answer that neither ends nor calls a tool. */
const MAX_UNFINISHED_STEPS = 3;

interface Collaborators {
  permissions: Permissions;
  threads: Threads;
  pace: Pace;
  /** Adds the warning about repeating to a call's result. */
  warn(call: ToolPart): void;
}

export class Turn {
  /** Set once the main session has stopped working. */
  verdict?: Ending;
  /** Set when aweek has seen enough to stop the session. It stands, whatever the server says next. */
  givenUp?: Ending;
  /** Whether OpenCode has replaced the start of the main conversation with a summary. */
  compacted = false;
  /** The providers of free public models that nobody has chosen. */
  readonly #unchosen: readonly string[];
  readonly #session: string;
  readonly #with: Collaborators;
  readonly #meter: OpenCodeMeter;
  readonly #changes = usageChanges();
  /** The answer that each session is giving. */
  readonly #answers = new Map<string, AssistantMessage>();
  /** The calls that have been announced and have no result yet. */
  readonly #calls = new Set<string>();
  /** The call that ended last in each session. */
  readonly #lastCalls = new Map<string, ToolPart>();
  /** For each session, how many answers in a row have neither ended nor called a tool. */
  readonly #unfinished = new Map<string, number>();
  #announced = false;
  #streamingPart?: string;
  #lastTexts: string[] = [];
  #lastReason?: string;
  #error?: ServerError;

  constructor(session: string, unchosen: readonly string[], collaborators: Collaborators) {
    this.#unchosen = unchosen;
    this.#session = session;
    this.#with = collaborators;
    this.#meter = new OpenCodeMeter((id) => collaborators.threads.estimate(id));
  }

  *read(event: ServerEvent): Generator<TurnEvent> {
    switch (event.type) {
      case 'message.updated': {
        const { info } = event.properties;
        if (info.role !== 'assistant') return;
        yield* this.#answerChanged(info);
        if (info.sessionID !== this.#session) return;
        this.compacted ||= info.summary === true;
        // An answer is announced before its request reaches the step gate, so nothing has been sent yet.
        if (this.#unchosen.includes(info.providerID)) this.givenUp ??= ONLY_FREE_MODELS;
        return;
      }
      case 'message.part.updated':
        return yield* this.#partChanged(event.properties.part);
      case 'message.part.delta': {
        const { partID, delta } = event.properties;
        return yield partID === this.#streamingPart ? { type: 'text-delta', text: delta } : { type: 'activity' };
      }
      case 'permission.asked':
        return yield* this.#with.permissions.asked(event.properties);
      case 'session.status': {
        const { status } = event.properties;
        if (status.type === 'retry') this.givenUp ??= endingOfRetry(status);
        return yield { type: 'activity' };
      }
      case 'session.error': {
        const { sessionID, error } = event.properties;
        if (sessionID !== this.#session || !error) return;
        this.#error ??= error;
        // An error before the first answer, such as an unknown model, is not always followed by `session.idle`.
        if (!this.#answers.has(sessionID)) this.verdict = endingOfError(error);
        return;
      }
      case 'session.idle':
        if (event.properties.sessionID !== this.#session) return yield* this.#stepOver(event.properties.sessionID);
        this.verdict = this.#error
          ? endingOfError(this.#error)
          : endingOfStep(this.#lastReason, this.#lastTexts.join('\n'));
    }
  }

  /** Call once the server has gone. */
  lastUsage(): TurnEvent[] {
    this.#meter.estimateOpenSteps();
    return this.#changes(this.#meter);
  }

  /** An answer is announced before its request reaches the step gate, which does not say whose a request is. */
  *#answerChanged(info: AssistantMessage): Generator<TurnEvent> {
    const { sessionID: session } = info;
    const isNew = this.#answers.get(session)?.id !== info.id;
    this.#answers.set(session, info);
    if (isNew && !info.time.completed) this.#with.pace.open(session);
    if (info.summary && info.time.completed) this.#with.threads.resize(session);
    if (info.error && session !== this.#session) yield* this.#stepOver(session);
  }

  /** A step that failed has no counts, and is estimated before its reservation is given up. */
  *#stepOver(session: string): Generator<TurnEvent> {
    this.#meter.cut(session);
    yield* this.#changes(this.#meter);
    this.#with.pace.close(session);
  }

  #countUnfinished({ sessionID: session, messageID, reason }: StepFinishPart): void {
    const madeProgress = reason === 'stop' || this.#lastCalls.get(session)?.messageID === messageID;
    const count = madeProgress ? 0 : (this.#unfinished.get(session) ?? 0) + 1;
    this.#unfinished.set(session, count);
    if (count >= MAX_UNFINISHED_STEPS) this.givenUp ??= endingOfStep(reason, '');
  }

  *#review(session: string): Generator<TurnEvent> {
    const [repetition, call] = [this.#with.threads.review(session), this.#lastCalls.get(session)];
    if (repetition === 'stop') this.givenUp ??= REPEATING;
    if (repetition !== 'warn' || !call) return;
    this.#with.warn(call);
    yield { type: 'repeating', subagent: session !== this.#session };
  }

  *#partChanged(part: Part): Generator<TurnEvent> {
    const answer = this.#answers.get(part.sessionID);
    const main = part.sessionID === this.#session;
    // The prompt comes back as a part too, and so do the old calls of a conversation that is being shortened.
    if (answer?.id !== part.messageID) {
      if (part.type === 'text') this.#with.threads.told(part.sessionID, part.text);
      return;
    }
    switch (part.type) {
      case 'step-start':
        this.#meter.open(part.sessionID, `${answer.providerID}/${answer.modelID}`);
        if (!main) return yield* this.#changes(this.#meter);
        // A new step means that any earlier error was recovered from, as when a full context was compacted.
        [this.#error, this.#lastReason, this.#lastTexts] = [undefined, undefined, []];
        // Until the model has answered there is nothing to resume.
        if (!this.#announced) yield { type: 'conversation', id: this.#session };
        this.#announced = true;
        return yield* this.#changes(this.#meter);
      case 'step-finish':
        this.#meter.close(part);
        if (main) this.#lastReason = part.reason;
        this.#countUnfinished(part);
        // The last step's usage comes with the ending, so that crossing a budget cannot stop work that is done.
        if (main && part.reason === 'stop') return;
        yield* this.#stepOver(part.sessionID);
        return yield* this.#review(part.sessionID);
      case 'reasoning':
        if (part.time.end) this.#with.threads.answered(part.sessionID, answer.id, part.text);
        return;
      case 'text':
        if (part.time?.end) this.#with.threads.answered(part.sessionID, answer.id, part.text);
        if (answer.summary) return;
        if (main) this.#streamingPart = part.id;
        if (!part.time?.end || !part.text) return;
        if (main) this.#lastTexts.push(part.text);
        return yield { type: 'text', text: part.text, ...this.#origin(part) };
      case 'tool':
        // A call that was given a warning comes again.
        if (this.#lastCalls.get(part.sessionID)?.id === part.id) return;
        yield* this.#callChanged(part);
        return yield* this.#with.permissions.callChanged(part, answer.agent);
    }
  }

  *#callChanged(part: ToolPart): Generator<TurnEvent> {
    const { callID: id, tool, state } = part;
    if (state.status === 'pending' || (state.status === 'running' && this.#calls.has(id))) {
      return yield { type: 'activity' };
    }
    if (!this.#calls.has(id)) yield { type: 'tool-call', id, tool, input: state.input, ...this.#origin(part) };
    this.#calls.add(id);
    if (tool === 'task') this.#with.pace.calling(part.sessionID);
    if (state.status === 'running') return;
    this.#calls.delete(id);
    this.#lastCalls.set(part.sessionID, part);
    const [result, { threads }] = [resultOf(part), this.#with];
    threads.answered(part.sessionID, part.messageID, JSON.stringify(state.input));
    threads.told(part.sessionID, result.output);
    threads.callEnded(part.sessionID, tool, state.input, result.output);
    yield { type: 'tool-result', id, ...result, ...this.#origin(part) };
  }

  #origin({ sessionID }: Part): { subagent?: true } {
    return sessionID === this.#session ? {} : { subagent: true };
  }
}

function resultOf({ tool, state }: ToolPart): { output: string; isError: boolean; wrote?: string[] } {
  if (state.status === 'error') return { output: state.error, isError: true };
  const { input, metadata } = state;
  const output = state.status === 'completed' ? state.output : '';
  if (tool === 'invalid') return { output, isError: true };
  if (tool === 'apply_patch') return { output, isError: false, wrote: patchedPaths(input.patchText ?? '') };
  if (/^(write|edit|multiedit)$/.test(tool) && input.filePath)
    return { output, isError: false, wrote: [input.filePath] };
  return commandResult(output, tool === 'bash' ? metadata?.exit : undefined);
}
