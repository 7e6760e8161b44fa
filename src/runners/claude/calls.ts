// The tool calls of a Claude Code run: announcing each once, judging it, and reporting its refusal once.
import { Checkpoint, type Call as Judged, type Ruling } from '../approvals/checkpoint.ts';
import { createJudge, type Refusal, refusal, writesOf } from '../policy/judge.ts';
import type { TurnEvent, TurnRequest } from '../runner.ts';
import { skillFolders } from './launch.ts';
import type { ToolHook, ToolInput } from './protocol.ts';
import { attemptsOf } from './tools.ts';

export interface Call {
  id: string;
  tool: string;
  input: ToolInput;
  subagent?: true;
}

export class Calls {
  readonly #request: TurnRequest;
  readonly #checkpoint: Checkpoint;
  readonly #announced = new Set<string>();
  readonly #writes = new Map<string, { wrote?: string[] }>();
  readonly #refused = new Set<string>();
  readonly #unjudged = new Map<string, Call>();
  #cwd?: string;
  /** Where output that is too long to show is saved, for the model to read. */
  #savedOutput: string[] = [];

  constructor(request: TurnRequest) {
    this.#request = request;
    this.#checkpoint = Checkpoint.of(request);
  }

  /** A subagent's call may reach the hook before it shows in the stream, so both announce it. */
  *announce(call: Call): Generator<TurnEvent> {
    if (this.#announced.has(call.id)) return;
    this.#announced.add(call.id);
    this.#checkpoint.sees(call.id, call.tool);
    this.#unjudged.set(call.id, call);
    if (call.tool !== 'Agent') this.#writes.set(call.id, writesOf(attemptsOf(call.tool, call.input)));
    yield { type: 'tool-call', ...call };
  }

  /** Gives the message for the model, if the call is refused. */
  *decide(hook: ToolHook): Ruling {
    const call: Call = { id: hook.tool_use_id, tool: hook.tool_name, input: hook.tool_input };
    this.#cwd = hook.cwd;
    if (hook.transcript_path) this.#savedOutput = [hook.transcript_path.replace(/\.jsonl$/, '/tool-results')];
    yield* this.announce({ ...call, ...(hook.agent_id !== undefined && { subagent: true }) });
    this.#unjudged.delete(call.id);
    const judged = this.#withAttempts(call);
    return yield* this.#noting(call, this.#checkpoint.decide(judged, this.#judge(judged), this.#request));
  }

  /** For a call that a rule or a hook of the owner's asks about. */
  confirm(call: Call): Ruling {
    return this.#noting(call, this.#checkpoint.confirm(this.#withAttempts(call)));
  }

  /** The CLI turns some calls down before its hook, such as a read of a secret. They are refusals all the same. */
  *ended(id: string, failed: boolean): Generator<TurnEvent, { wrote?: string[] }> {
    const call = this.#unjudged.get(id);
    this.#unjudged.delete(id);
    const judged = call && failed ? this.#withAttempts(call) : undefined;
    const refused = judged && this.#judge(judged);
    if (judged && refused) yield* this.#noting(judged, this.#checkpoint.refuse(judged, refused));
    const writes = this.#writes.get(id);
    this.#writes.delete(id);
    return (!failed && writes) || {};
  }

  /** For a call that the CLI reports as denied, whether by aweek or by the owner's settings. */
  *refuseForOwner(call: Call): Generator<TurnEvent> {
    if (this.#refused.has(call.id)) return;
    const [attempt = { action: 'other', target: call.tool }] = attemptsOf(call.tool, call.input);
    yield refusal(call.tool, attempt, "The owner's Claude Code settings deny it.").denial;
  }

  #withAttempts(call: Call): Judged {
    return { ...call, attempts: attemptsOf(call.tool, call.input).map((attempt) => ({ ...attempt, cwd: this.#cwd })) };
  }

  #judge({ tool, attempts }: Judged): Refusal | undefined {
    return createJudge(this.#request, [...skillFolders(this.#request), ...this.#savedOutput])(tool, attempts);
  }

  *#noting({ id }: { id: string }, ruling: Ruling): Ruling {
    const message = yield* ruling;
    if (message) this.#refused.add(id);
    return message;
  }
}
