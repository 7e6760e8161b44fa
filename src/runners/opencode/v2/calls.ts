// The tool calls of an OpenCode 2 run: announcing each once, judging it, and reporting how it went.

import type { SessionStructuredError } from '@opencode/client';
import { tidyQuestion, tidyReport } from '../../../core/outcome/near-misses.ts';
import { Checkpoint, type Call as Judged } from '../../approvals/checkpoint.ts';
import { createJudge, type Judge, type Refusal, refusal, writesOf } from '../../policy/judge.ts';
import type { TurnEvent, TurnRequest } from '../../runner.ts';
import type { Threads } from '../../threads.ts';
import type { Shims } from '../shims.ts';
import { cliFolders } from '../surroundings.ts';
import { commandResult } from '../tool-results.ts';
import type { CallQuestion, Reply } from './plugin.ts';
import type { ToolInput, ToolSuccess } from './protocol.ts';
import { attemptsOf, isWellFormed } from './tools.ts';

/** Fixes slightly wrong input. OpenCode checks it against the schema first, so it would never reach aweek's server. */
const NEAR_MISSES = new Map(Object.entries({ aweek_report: tidyReport, aweek_ask_owner: tidyQuestion }));

interface Call {
  session: string;
  tool: string;
  origin: { subagent?: true };
  /** Set once the call has been announced. */
  input?: ToolInput;
  refused?: boolean;
}

export class Calls {
  readonly #request: TurnRequest;
  readonly #shims: Shims;
  readonly #judge: Judge;
  readonly #checkpoint: Checkpoint;
  readonly #threads: Threads;
  readonly #open = new Map<string, Call>();
  /** The plugin's question can overtake the events before its call, such as the text that leads up to it. */
  readonly #early = new Map<string, [CallQuestion, Reply]>();

  constructor(request: TurnRequest, shims: Shims, threads: Threads) {
    this.#request = request;
    this.#shims = shims;
    this.#threads = threads;
    this.#judge = createJudge(request, cliFolders(request));
    this.#checkpoint = Checkpoint.of(request);
  }

  *began(
    { sessionID: session, id, name: tool }: { sessionID: string; id: string; name: string },
    origin: Call['origin'],
  ): Generator<TurnEvent> {
    this.#open.set(id, { session, tool, origin });
    this.#checkpoint.sees(id, tool);
    const early = this.#early.get(id);
    this.#early.delete(id);
    if (early) yield* this.asked(...early);
  }

  *announce(id: string, input: ToolInput): Generator<TurnEvent> {
    const call = this.#open.get(id);
    if (!call || call.input !== undefined) return;
    call.input = input ?? {};
    yield { type: 'tool-call', id, tool: call.tool, input, ...call.origin };
  }

  /** A tool that `execute` calls comes under the id of the `execute` call. */
  *asked(asked: CallQuestion, reply: Reply): Generator<TurnEvent> {
    const { id, tool, input } = asked;
    const call = this.#open.get(id);
    if (!call) return void this.#early.set(id, [asked, reply]);
    yield* this.announce(id, input);
    if (!isWellFormed(tool, input))
      return reply({ refusal: `The input of ${tool} must be an object, with paths and commands as text.` });
    const attempts = attemptsOf(tool, input);
    // The calls inside one `execute` may run side by side, and none may pass on another's approval.
    const key = call.tool === 'execute' && tool !== 'execute' ? JSON.stringify([id, tool, input]) : id;
    const judged: Judged = { id: key, tool, input: input ?? {}, attempts, isContainer: tool === 'execute' };
    const message = yield* asked.isOwnersAsk
      ? this.#checkpoint.confirm(judged)
      : this.#checkpoint.decide(judged, this.#refusalOf(tool, input), this.#request);
    call.refused ||= message !== undefined;
    reply({ refusal: message, input: NEAR_MISSES.get(tool)?.({ ...input }) });
  }

  *succeeded(id: string, { content = [], metadata = {} }: ToolSuccess): Generator<TurnEvent> {
    const call = this.#take(id);
    if (!call) return;
    const text = content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
    const exit = metadata.signal || metadata.timeout ? null : metadata.exit;
    const result = commandResult(text, call.tool === 'shell' ? exit : undefined);
    this.#threads.callEnded(call.session, call.tool, call.input, result.output);
    yield { type: 'tool-result', id, ...result, ...writesOf(attemptsOf(call.tool, call.input ?? {})), ...call.origin };
  }

  *failed(id: string, error: SessionStructuredError): Generator<TurnEvent> {
    yield* this.announce(id, {});
    const call = this.#take(id);
    if (!call) return;
    if (!call.refused && error.type.startsWith('permission')) {
      const [attempt = { action: 'other', target: call.tool }] = attemptsOf(call.tool, call.input ?? {});
      yield refusal(call.tool, attempt, "The owner's OpenCode settings deny it.").denial;
    }
    this.#threads.callEnded(call.session, call.tool, call.input, error.message);
    yield { type: 'tool-result', id, output: error.message, isError: true, ...call.origin };
  }

  #take(id: string): Call | undefined {
    const call = this.#open.get(id);
    this.#open.delete(id);
    return call;
  }

  #refusalOf(tool: string, input: ToolInput): Refusal | undefined {
    const attempts = attemptsOf(tool, input);
    const [main = { action: 'other', target: tool }] = attempts;
    if (tool === 'execute' && this.#request.bounds !== 'bypass' && /\bfetch\b/.test(input?.code ?? ''))
      return refusal(tool, main, 'Its `fetch` can read any file unchecked. Use webfetch or a command instead.');
    return this.#judge(tool, attempts) ?? this.#shims.refuseUnfilteredSearch(tool, main);
  }
}
