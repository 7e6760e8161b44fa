// aweek's side of Claude Code's control channel. The CLI asks before each tool call and after each batch of them,
// and waits for the answer. That is where bounds are enforced, and where a run can be stopped between two steps.
import type { Writable } from 'node:stream';
import { createJudge, toolGrants } from '../policy/judge.ts';
import type { TurnEvent, TurnRequest } from '../runner.ts';
import type { Calls } from './calls.ts';
import { initializeRequest, promptMessage, SECRET_RULES } from './launch.ts';
import type { ClaudeMeter } from './meter.ts';
import type { BatchHook, ControlRequestLine, ControlResponseLine, McpServer, PermissionQuestion } from './protocol.ts';
import { attemptsOf } from './tools.ts';

/** On a subscription the CLI asks its service for the plan's limits along with its totals, and that may hang. */
const TOTALS_WAIT_MS = 15_000;
const SERVERS_POLL_MS = 50;
/** Tools that call a model out of the stream's sight. */
const SPENDS_UNSEEN = /^(Agent|Skill|WebFetch|WebSearch)$/;

export class Control {
  readonly #input: Writable;
  readonly #request: TurnRequest;
  readonly #meter: ClaudeMeter;
  readonly #calls: Calls;
  /** The hooks that wait for the CLI's totals. */
  readonly #held = new Set<string>();
  #totalsAreCheap = true;

  constructor(input: Writable, request: TurnRequest, meter: ClaudeMeter, calls: Calls) {
    this.#input = input;
    this.#request = request;
    this.#meter = meter;
    this.#calls = calls;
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
    else this.#send(promptMessage(this.#request));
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
      this.#decide(id, yield* this.#calls.decide(request.input));
    } else if (request.input.hook_event_name === 'SessionStart') {
      this.#answer(id, {
        hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: this.#request.brief },
      });
    } else if (this.#totalsAreCheap || spendsUnseen(request.input)) {
      // The question goes out under the hook's id, and the hook stays open until `release`.
      this.#held.add(id);
      this.#askTotals(id);
      setTimeout(() => this.release(id), TOTALS_WAIT_MS).unref();
    } else this.#answer(id, {});
  }

  answered({ request_id: id, response }: ControlResponseLine['response']): void {
    const totals = response?.session?.model_usage ?? {};
    if (response?.rate_limits_available) this.#totalsAreCheap = false;
    if (id === 'servers') this.#withholdTools(response?.mcpServers);
    else if (id === 'withhold') this.#prompt();
    else if (id === 'earlier') {
      this.#meter.startFrom(totals);
      this.#send(promptMessage(this.#request));
    } else this.#meter.report(totals);
  }

  /** Lets the next step begin. */
  release(id: string): void {
    if (this.#held.delete(id)) this.#answer(id, {});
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

function spendsUnseen({ agent_id, tool_calls = [] }: BatchHook): boolean {
  return agent_id !== undefined || tool_calls.some(({ tool_name }) => SPENDS_UNSEEN.test(tool_name));
}
