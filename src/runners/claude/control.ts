// aweek's side of Claude Code's control channel. The CLI asks before each tool call and between two steps, and waits
// for the answer. That is where bounds are enforced, and where a step is held or a run stopped.
import type { Writable } from 'node:stream';
import { REPEAT_WARNING } from '../../core/outcome/repeats.ts';
import { createJudge, toolGrants } from '../policy/judge.ts';
import type { Pace, TurnEvent, TurnRequest } from '../runner.ts';
import { type Threads, UNPACED } from '../threads.ts';
import type { Calls } from './calls.ts';
import { initializeRequest, promptMessage, SECRET_RULES } from './launch.ts';
import type { ClaudeMeter } from './meter.ts';
import {
  type ControlRequestLine,
  type ControlResponseLine,
  MAIN,
  type McpServer,
  type PermissionQuestion,
  type StepHook,
} from './protocol.ts';
import { attemptsOf } from './tools.ts';

/** On a subscription the CLI asks its service for the plan's limits along with its totals, and that may hang. */
const TOTALS_WAIT_MS = 15_000;
const SERVERS_POLL_MS = 50;
/** Tools that call a model out of the stream's sight. */
const SPENDS_UNSEEN = /^(Agent|Skill|WebFetch|WebSearch)$/;
const CALLS_SUBAGENTS = /^(Agent|Skill)$/;

export class Control {
  /** Set once a conversation has gone on repeating itself after a warning. */
  isRepeating = false;
  readonly #input: Writable;
  readonly #request: TurnRequest;
  readonly #meter: ClaudeMeter;
  readonly #calls: Calls;
  readonly #threads: Threads;
  readonly #pace: Pace;
  /** What is to be done once the CLI has given its totals, by the id of the question. */
  readonly #afterTotals = new Map<string, () => void>();
  readonly #subagents = new Set<string>();
  #totalsAreCheap = true;

  constructor(input: Writable, request: TurnRequest, meter: ClaudeMeter, calls: Calls, threads: Threads) {
    this.#input = input;
    this.#request = request;
    this.#meter = meter;
    this.#calls = calls;
    this.#threads = threads;
    this.#pace = request.pace ?? UNPACED;
    this.#ask('initialize', initializeRequest(request));
  }

  /** The CLI is ready. Where only some of the owner's MCP tools may be used, the rest are switched off first. */
  begin(): void {
    const { allow, deny } = toolGrants(this.#request.bounds);
    const some = allow.length > 0 && (!allow.includes('*') || deny.length > 0);
    if (some) this.#ask('servers', { subtype: 'mcp_status' });
    else this.#prompt();
  }

  #withholdTools(servers: McpServer[] = []): void {
    if (servers.some(({ status }) => status === 'pending')) {
      setTimeout(() => this.begin(), SERVERS_POLL_MS).unref();
      return;
    }
    const judge = createJudge(this.#request, []);
    const withheld = servers
      .flatMap(({ name, tools = [] }) => tools.map((tool) => `mcp__${name}__${tool.name}`.replace(/[^\w-]/g, '_')))
      .filter((tool) => judge(tool, attemptsOf(tool, {})));
    const settings = { permissions: { deny: [...SECRET_RULES, ...withheld] } };
    if (withheld.length > 0) this.#ask('withhold', { subtype: 'apply_flag_settings', settings });
    else this.#prompt();
  }

  /** A resumed conversation's earlier totals are read before the prompt can add to them. */
  #prompt(): void {
    if (this.#request.conversationId) this.#askTotals('earlier');
    else this.#sendPrompt();
  }

  #sendPrompt(): void {
    this.#pace.open(MAIN);
    this.#pace.hold(() => this.#send(promptMessage(this.#request)));
  }

  *asked({ request_id: id, request }: ControlRequestLine): Generator<TurnEvent> {
    if (request.subtype === 'can_use_tool') {
      this.#answer(id, yield* this.#settleDoubt(request));
    } else if (request.subtype !== 'hook_callback') {
      this.#send({
        type: 'control_response',
        response: { subtype: 'error', request_id: id, error: 'Nobody is here.' },
      });
    } else if (request.input.hook_event_name === 'PreToolUse') {
      const { agent_id: subagent, tool_name: tool } = request.input;
      if (subagent && CALLS_SUBAGENTS.test(tool)) this.#pace.calling(subagent);
      this.#decide(id, yield* this.#calls.decide(request.input));
    } else if (request.input.hook_event_name === 'SessionStart') {
      this.#answer(id, {
        hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: this.#request.brief },
      });
    } else if (request.input.hook_event_name === 'SubagentStop') {
      this.subagentEnded(request.input.agent_id ?? '', () => this.#answer(id, {}));
    } else yield* this.#beforeStep(id, request.input);
  }

  /** A subagent that fails ends without its hook, so the stream's word of its end comes here too. */
  subagentEnded(subagent: string, then = (): void => {}): void {
    if (!this.#subagents.delete(subagent)) then();
    else
      this.#withTotals(`ended-${subagent}`, () => {
        this.#pace.close(subagent);
        then();
      });
  }

  /** The hook stays open until the step before is on record and there is room for the next. */
  *#beforeStep(id: string, hook: StepHook): Generator<TurnEvent> {
    const thread = hook.agent_id ?? MAIN;
    if (hook.agent_id) this.#subagents.add(thread);
    for (const { tool_name: tool, tool_input: input, tool_response: output } of hook.tool_calls ?? [])
      if (output !== undefined) this.#threads.callEnded(thread, tool, input, JSON.stringify(output));
    const repetition = this.#threads.review(thread);
    this.isRepeating ||= repetition === 'stop';
    if (this.isRepeating) return;
    if (repetition) yield { type: 'repeating', subagent: thread !== MAIN };
    const warning = { hookEventName: hook.hook_event_name, additionalContext: REPEAT_WARNING };
    const hold = (): void => {
      this.#pace.open(thread);
      this.#pace.hold(() => this.#answer(id, repetition ? { hookSpecificOutput: warning } : {}));
    };
    if (this.#totalsAreCheap || spendsUnseen(hook)) this.#withTotals(id, hold);
    else hold();
  }

  #withTotals(id: string, then: () => void): void {
    this.#afterTotals.set(id, then);
    this.#askTotals(id);
    setTimeout(() => this.release(id), TOTALS_WAIT_MS).unref();
  }

  answered({ request_id: id, response }: ControlResponseLine['response']): void {
    const totals = response?.session?.model_usage ?? {};
    if (response?.rate_limits_available) this.#totalsAreCheap = false;
    if (id === 'servers') this.#withholdTools(response?.mcpServers);
    else if (id === 'withhold') this.#prompt();
    else if (id === 'earlier') {
      this.#meter.startFrom(totals);
      this.#sendPrompt();
    } else this.#meter.report(totals);
  }

  /** Call once the totals that were asked for under this id are on record. */
  release(id: string): void {
    const then = this.#afterTotals.get(id);
    this.#afterTotals.delete(id);
    // The pace outlives the turn, and must hear nothing of one that is over.
    if (this.#input.writable) then?.();
  }

  /** For a request that was too long to read. */
  refuseUnread(id: string): void {
    this.#decide(id, 'This call is too large for aweek to check. Do it in smaller pieces.');
  }

  /** The CLI doubts a call that aweek has allowed. Only a doubt that the owner configured counts. */
  *#settleDoubt(question: PermissionQuestion): Generator<TurnEvent, object> {
    const { tool_use_id: id, tool_name: tool, input, decision_reason_type: source } = question;
    if (source !== 'rule' && source !== 'hook') return { behavior: 'allow', updatedInput: input };
    return { behavior: 'deny', message: yield* this.#calls.refuseForOwner({ id, tool, input }) };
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

function spendsUnseen({ agent_id, tool_calls = [] }: StepHook): boolean {
  return agent_id !== undefined || tool_calls.some(({ tool_name }) => SPENDS_UNSEEN.test(tool_name));
}
