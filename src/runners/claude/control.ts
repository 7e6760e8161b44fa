// aweek's side of Claude Code's control channel. The CLI asks before each tool call and between two steps, and waits
// for the answer. That is where bounds are enforced, and where a step is held or a run stopped.
import type { Writable } from 'node:stream';
import { createJudge, toolGrants } from '../policy/judge.ts';
import type { TurnEvent, TurnRequest } from '../runner.ts';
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
} from './protocol.ts';
import { Steps } from './steps.ts';
import { attemptsOf } from './tools.ts';

const SERVERS_POLL_MS = 50;

export class Control {
  readonly steps: Steps;
  readonly #input: Writable;
  readonly #request: TurnRequest;
  readonly #meter: ClaudeMeter;
  readonly #calls: Calls;

  constructor(input: Writable, request: TurnRequest, meter: ClaudeMeter, calls: Calls, threads: Threads) {
    this.#input = input;
    this.#request = request;
    this.#meter = meter;
    this.#calls = calls;
    this.steps = new Steps(request.pace ?? UNPACED, threads, (id) => this.#askTotals(id));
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
    const { bounds } = this.#request;
    const offered = bounds === 'bypass' ? bounds : { ...bounds, allow: toolGrants(bounds).allow };
    const judge = createJudge({ ...this.#request, bounds: offered }, []);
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
    this.steps.hold(MAIN, () => this.#send(promptMessage(this.#request)));
  }

  *asked({ request_id: id, request }: ControlRequestLine): Generator<TurnEvent> {
    if (request.subtype === 'can_use_tool') {
      this.#answer(id, yield* this.#answerPermissionQuestion(request));
    } else if (request.subtype !== 'hook_callback') {
      this.#send({
        type: 'control_response',
        response: { subtype: 'error', request_id: id, error: 'Nobody is here.' },
      });
    } else if (request.input.hook_event_name === 'PreToolUse') {
      const refusal = yield* this.#calls.decide(request.input);
      if (refusal) this.#decide(id, refusal);
      else this.steps.beforeCall(request.input, () => this.#decide(id));
    } else if (request.input.hook_event_name === 'SessionStart') {
      this.#answer(id, {
        hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: this.#request.brief },
      });
    } else if (request.input.hook_event_name === 'SubagentStop') {
      this.steps.ended(request.input.agent_id ?? '', () => this.#answer(id, {}));
    } else yield* this.steps.beforeStep(id, request.input, (response) => this.#answer(id, response));
  }

  answered({ request_id: id, response }: ControlResponseLine['response']): void {
    const totals = response?.session?.model_usage ?? {};
    if (response?.rate_limits_available) this.steps.totalsAreCheap = false;
    if (id === 'servers') this.#withholdTools(response?.mcpServers);
    else if (id === 'withhold') this.#prompt();
    else if (id === 'earlier') {
      this.#meter.startFrom(totals);
      this.#sendPrompt();
    } else this.#meter.report(totals);
  }

  /** For a request that was too long to read. */
  refuseUnread(id: string): void {
    this.#decide(id, 'This call is too large for aweek to check. Do it in smaller pieces.');
  }

  /** The CLI asks about a call that aweek has allowed. That counts only if the owner's rule or hook caused it. */
  *#answerPermissionQuestion(question: PermissionQuestion): Generator<TurnEvent, object> {
    const { tool_use_id: id, tool_name: tool, input, decision_reason_type: source } = question;
    const isOwners = source === 'rule' || source === 'hook' || question.matched_ask_rule !== undefined;
    const message = isOwners ? yield* this.#calls.confirm({ id, tool, input }) : undefined;
    return message ? { behavior: 'deny', message } : { behavior: 'allow', updatedInput: input };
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
