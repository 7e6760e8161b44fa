// aweek's side of Claude Code's control channel. The CLI asks before each tool call and after each batch of them,
// and waits for the answer. That is where bounds are enforced, and where a run can be stopped between two steps.
import type { Writable } from 'node:stream';
import { type Attempt, createJudge, type Denial, type Refusal, refusal } from '../bounds/judge.ts';
import type { RunEvent, RunRequest } from '../runner.ts';
import { initializeRequest, promptMessage, skillFolders } from './launch.ts';
import type { ClaudeMeter } from './meter.ts';
import type { BatchHook, ControlRequestLine, ControlResponseLine, ToolHook, ToolInput } from './protocol.ts';
import { attemptsOf } from './tools.ts';

/** On a subscription the CLI asks its service for the plan's limits along with its totals, and that may hang. */
const TOTALS_WAIT_MS = 3000;
/** Tools that call a model out of the stream's sight. */
const SPENDS_UNSEEN = /^(Agent|Skill|WebFetch|WebSearch)$/;
const OWNER_SETTINGS = "The owner's Claude Code settings do not let it run unasked.";

export class Control {
  readonly #input: Writable;
  readonly #request: RunRequest;
  readonly #meter: ClaudeMeter;
  readonly #cliFolders: string[];
  readonly #refusedCalls = new Set<string>();
  #totalsAreCheap = true;

  constructor(input: Writable, request: RunRequest, meter: ClaudeMeter) {
    this.#input = input;
    this.#request = request;
    this.#meter = meter;
    this.#cliFolders = skillFolders(request);
    this.#ask('initialize', initializeRequest(request));
  }

  /** The CLI is ready. A resumed conversation's earlier totals are read before the prompt can add to them. */
  begin(): void {
    if (this.#request.conversationId) this.#askTotals('earlier');
    else this.#send(promptMessage(this.#request));
  }

  *asked({ request_id: id, request }: ControlRequestLine): Generator<RunEvent> {
    if (request.subtype === 'can_use_tool') {
      // Reached when the CLI has doubts of its own about a call that its hook was told to allow.
      const { tool_name: tool, input } = request;
      const byOwner = request.decision_reason_type === 'rule' || request.decision_reason_type === 'hook';
      const refused = byOwner ? refusal(tool, mainAttempt(tool, input), OWNER_SETTINGS) : undefined;
      yield* this.#noteRefusal(request.tool_use_id, refused?.denial);
      this.#answer(
        id,
        refused ? { behavior: 'deny', message: refused.message } : { behavior: 'allow', updatedInput: input },
      );
    } else if (request.subtype !== 'hook_callback') {
      this.#send({
        type: 'control_response',
        response: { subtype: 'error', request_id: id, error: 'Nobody is here.' },
      });
    } else if (request.input.hook_event_name === 'PreToolUse') {
      const refused = this.#judge(request.input);
      yield* this.#noteRefusal(request.input.tool_use_id, refused?.denial);
      this.#decide(id, refused?.message);
    } else if (this.#totalsAreCheap || spendsUnseen(request.input)) {
      // The question goes out under the hook's id, and the hook stays open until `release`.
      this.#askTotals(id);
      setTimeout(() => this.release(id), TOTALS_WAIT_MS).unref();
    } else this.release(id);
  }

  answered({ request_id: id, response }: ControlResponseLine['response']): void {
    const totals = response?.session?.model_usage ?? {};
    if (response?.rate_limits_available) this.#totalsAreCheap = false;
    if (id === 'earlier') {
      this.#meter.startFrom(totals);
      this.#send(promptMessage(this.#request));
    } else this.#meter.report(totals);
  }

  /** Lets the next step begin. The CLI ignores a second answer to the same hook. */
  release(id: string): void {
    if (id !== 'earlier') this.#answer(id, {});
  }

  /** For a request that was too long to read. */
  refuseUnread(id: string): void {
    this.#decide(id, 'This call is too large for aweek to check. Do it in smaller pieces.');
  }

  /** A refusal by the owner's own settings, unless it is one that aweek has already reported. */
  deniedByCli(callId: string, tool: string, input: ToolInput): RunEvent[] {
    return this.#noteRefusal(callId, refusal(tool, mainAttempt(tool, input), OWNER_SETTINGS).denial);
  }

  #judge({ tool_name: tool, tool_input: input, cwd, transcript_path: transcript }: ToolHook): Refusal | undefined {
    // Output that is too long to show is saved beside the transcript, for the model to read.
    const spilled = transcript ? [transcript.replace(/\.jsonl$/, '/tool-results')] : [];
    const attempts = attemptsOf(tool, input).map((attempt) => ({ ...attempt, cwd }));
    return createJudge(this.#request, [...this.#cliFolders, ...spilled])(tool, attempts);
  }

  #noteRefusal(callId: string, denial?: Denial): RunEvent[] {
    if (!denial || this.#refusedCalls.has(callId)) return [];
    this.#refusedCalls.add(callId);
    return [denial];
  }

  #decide(id: string, reason?: string): void {
    const decision = { permissionDecision: reason ? 'deny' : 'allow', permissionDecisionReason: reason };
    this.#answer(id, { hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision } });
  }

  #askTotals(id: string): void {
    this.#ask(id, { subtype: 'get_usage', skip_behaviors: true, detached: true });
  }

  #ask(id: string, request: object): void {
    this.#send({ type: 'control_request', request_id: id, request });
  }

  #answer(id: string, response: object): void {
    this.#send({ type: 'control_response', response: { subtype: 'success', request_id: id, response } });
  }

  /** A stopped run gets no answers, so it starts neither another tool nor another step. */
  #send(message: object): void {
    if (this.#input.writable && !this.#request.signal.aborted) this.#input.write(`${JSON.stringify(message)}\n`);
  }
}

function spendsUnseen({ agent_id, tool_calls = [] }: BatchHook): boolean {
  return agent_id !== undefined || tool_calls.some(({ tool_name }) => SPENDS_UNSEEN.test(tool_name));
}

function mainAttempt(tool: string, input: ToolInput): Attempt {
  return attemptsOf(tool, input)[0] ?? { action: 'other', target: tool };
}
