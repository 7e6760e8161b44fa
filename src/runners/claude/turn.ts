// One turn of Claude Code: its lines in, a run's events out.
import type { Writable } from 'node:stream';
import type { Ending } from '../../core/outcome/ending.ts';
import { parseObject } from '../../process/output.ts';
import type { TurnEvent, TurnRequest } from '../runner.ts';
import { usageChanges } from '../tally.ts';
import { REPEATING, Threads } from '../threads.ts';
import { flawOfVersion } from '../version.ts';
import { Calls } from './calls.ts';
import { Control } from './control.ts';
import { endingOf, endingOfRetry, quotaWindows } from './ending.ts';
import { ClaudeMeter } from './meter.ts';
import {
  type AssistantLine,
  type ControlResponseLine,
  type Line,
  MAIN,
  type RateLimitLine,
  type ResultLine,
  type StreamLine,
  textOf,
} from './protocol.ts';
import { resumedBytes } from './transcript.ts';

const REQUEST_ID = /^\{"type":"control_request","request_id":"([\w-]+)"/;

export class Turn {
  /** Set once the CLI has given its verdict. */
  verdict?: Ending;
  /** Set when aweek has seen enough to stop the CLI. It stands, whatever the CLI says next. */
  givenUp?: Ending;
  readonly #request: TurnRequest;
  readonly #threads: Threads;
  readonly #meter: ClaudeMeter;
  readonly #calls: Calls;
  readonly #control: Control;
  readonly #changes = usageChanges();
  #started = false;
  #announced = false;
  #failure?: AssistantLine;
  #limit?: RateLimitLine['rate_limit_info'];
  #stopReason?: string;

  constructor(input: Writable, request: TurnRequest) {
    this.#request = request;
    this.#calls = new Calls(request);
    this.#threads = new Threads(request);
    this.#threads.told(MAIN, request.prompt);
    this.#threads.told(MAIN, resumedBytes(request));
    this.#meter = new ClaudeMeter(() => this.#threads.estimate(MAIN), request.providerCounts);
    this.#control = new Control(input, request, this.#meter, this.#calls, this.#threads);
  }

  *read(text: string): Generator<TurnEvent> {
    const line = parseObject<Line>(text);
    switch (line?.type) {
      case 'stream_event':
        return yield* this.#streamed(line);
      case 'assistant':
        return yield* this.#said(line);
      case 'user':
        this.#threads.told(threadOf(line), textOf(line.message.content));
        for (const block of typeof line.message.content === 'string' ? [] : line.message.content) {
          if (block.type !== 'tool_result') continue;
          const result = { id: block.tool_use_id, output: textOf(block.content), isError: block.is_error === true };
          this.#threads.told(threadOf(line), result.output);
          this.#control.steps.ended(result.id);
          const writes = yield* this.#calls.ended(result.id, result.isError);
          yield { type: 'tool-result', ...result, ...writes, ...origin(line) };
        }
        return;
      case 'control_request':
        yield* this.#control.asked(line);
        if (this.#control.steps.isRepeating) this.givenUp ??= REPEATING;
        return;
      case 'control_response':
        return yield* this.#answered(line.response);
      case 'rate_limit_event': {
        this.#limit = line.rate_limit_info;
        const windows = quotaWindows(line.rate_limit_info);
        if (windows.length > 0) yield { type: 'quota', windows };
        return;
      }
      case 'system':
        if (line.subtype === 'api_retry') this.givenUp ??= endingOfRetry(line);
        if (line.subtype === 'init') this.#began(line.claude_code_version);
        if (line.subtype === 'task_notification') this.#control.steps.ended(line.task_id);
        if (line.subtype === 'compact_boundary') this.#threads.resize(MAIN);
        if (line.subtype === 'hook_response')
          this.#stopReason =
            parseObject<{ stopReason?: string }>(line.stdout?.trim() ?? '')?.stopReason ?? this.#stopReason;
        return yield { type: 'activity' };
      case 'tool_progress':
        return yield { type: 'activity' };
      case 'result':
        return yield* this.#ended(line);
      case undefined: {
        const id = REQUEST_ID.exec(text)?.[1];
        if (id) this.#control.refuseUnread(id);
      }
    }
  }

  /** Call once the CLI has gone. */
  lastUsage(): TurnEvent[] {
    this.#control.steps.abandon();
    this.#meter.cut();
    return this.#usage();
  }

  #began(version: string | undefined): void {
    this.#started = true;
    const unfit = version && flawOfVersion('claude', version);
    if (unfit) this.givenUp ??= { kind: 'outage', cause: 'unsupported', message: unfit };
  }

  *#answered(answer: ControlResponseLine['response']): Generator<TurnEvent> {
    if (answer.request_id !== 'initialize') {
      this.#control.answered(answer);
      // Whoever meters the run sees this before the next step may begin.
      yield* this.#usage();
      this.#control.steps.release(answer.request_id);
    } else if (answer.subtype === 'error' || answer.response?.hooks_applied === false) {
      const message = `Claude Code will not let aweek check its tool calls. ${answer.error ?? ''}`.trim();
      this.givenUp = { kind: 'outage', cause: 'unsupported', message };
    } else this.#control.begin();
  }

  *#streamed(line: StreamLine): Generator<TurnEvent> {
    const { event } = line;
    if (line.parent_tool_use_id) yield { type: 'activity' };
    else if (event.type === 'message_start') {
      this.#meter.open(event.message);
      this.#request.pace?.open(MAIN);
      yield* this.#announce(line);
      yield* this.#usage();
    } else if (event.type === 'message_delta') {
      this.#meter.close(event.usage, event.delta.stop_reason);
      // The last step's usage comes with the result, so that crossing a budget cannot stop work that is done.
      if (event.delta.stop_reason === 'end_turn') return;
      yield* this.#usage();
      this.#request.pace?.close(MAIN);
    } else if (event.type === 'content_block_delta') {
      yield event.delta.text ? { type: 'text-delta', text: event.delta.text } : { type: 'activity' };
    }
  }

  *#said(line: AssistantLine): Generator<TurnEvent> {
    if (!line.parent_tool_use_id) this.#failure = line.error ? line : undefined;
    if (line.error || line.message.model === '<synthetic>') return;
    yield* this.#announce(line);
    const thread = threadOf(line);
    this.#threads.answered(thread, line.message.id, JSON.stringify(line.message.content));
    if (thread !== MAIN) this.#meter.subagentAnswered(line.message, this.#threads.estimate(thread));
    for (const block of line.message.content) {
      if (block.type === 'text') yield { type: 'text', text: block.text, ...origin(line) };
      if (block.type === 'tool_use') {
        yield* this.#calls.announce({ id: block.id, tool: block.name, input: block.input, ...origin(line) });
      }
    }
  }

  *#ended(result: ResultLine): Generator<TurnEvent> {
    // A stop leaves the last hook unanswered, which the CLI lists as a denial.
    const denials = this.#request.signal.aborted ? [] : (result.permission_denials ?? []);
    for (const { tool_use_id: id, tool_name: tool, tool_input: input } of denials) {
      yield* this.#calls.refuseForOwner({ id, tool, input });
    }
    // A result with no `init` before it means that the conversation could not be loaded.
    const lost = this.#request.conversationId && !this.#started && result.subtype === 'error_during_execution';
    this.verdict = lost
      ? { kind: 'conversation-lost' }
      : endingOf({ result, failure: this.#failure, limit: this.#limit, stopReason: this.#stopReason });
    this.#meter.settle(result);
    yield* this.#usage();
  }

  /** Until the model has answered there is nothing to resume. */
  *#announce({ session_id: id }: { session_id?: string }): Generator<TurnEvent> {
    if (this.#announced || !id) return;
    yield { type: 'conversation', id };
    this.#announced = true;
  }

  #usage(): TurnEvent[] {
    return this.#changes(this.#meter);
  }
}

function threadOf(line: { parent_tool_use_id: string | null }): string {
  return line.parent_tool_use_id ?? MAIN;
}

function origin(line: { parent_tool_use_id: string | null }): { subagent?: true } {
  return line.parent_tool_use_id ? { subagent: true } : {};
}
