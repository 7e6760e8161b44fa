// The tool calls of a Claude Code run: announcing each once, judging it, and reporting its refusal once.
import { type Attempt, createJudge, type Refusal, refusal, writesOf } from '../policy/judge.ts';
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
  readonly #announced = new Set<string>();
  readonly #writes = new Map<string, { wrote?: string[] }>();
  readonly #refused = new Set<string>();
  readonly #unjudged = new Map<string, Call>();
  #cwd?: string;
  /** Where output that is too long to show is saved, for the model to read. */
  #savedOutput: string[] = [];

  constructor(request: TurnRequest) {
    this.#request = request;
  }

  /** A subagent's call may reach the hook before it shows in the stream, so both announce it. */
  *announce(call: Call): Generator<TurnEvent> {
    if (this.#announced.has(call.id)) return;
    this.#announced.add(call.id);
    this.#unjudged.set(call.id, call);
    if (call.tool !== 'Agent') this.#writes.set(call.id, writesOf(attemptsOf(call.tool, call.input)));
    yield { type: 'tool-call', ...call };
  }

  /** Gives the message for the model, if the call is refused. */
  *decide(hook: ToolHook): Generator<TurnEvent, string | undefined> {
    const call: Call = { id: hook.tool_use_id, tool: hook.tool_name, input: hook.tool_input };
    this.#cwd = hook.cwd;
    if (hook.transcript_path) this.#savedOutput = [hook.transcript_path.replace(/\.jsonl$/, '/tool-results')];
    yield* this.announce({ ...call, ...(hook.agent_id !== undefined && { subagent: true }) });
    this.#unjudged.delete(call.id);
    return yield* this.#report(call, this.#judge(call));
  }

  /** The CLI turns some calls down before its hook, such as a read of a secret. They are refusals all the same. */
  *ended(id: string, failed: boolean): Generator<TurnEvent, { wrote?: string[] }> {
    const call = this.#unjudged.get(id);
    this.#unjudged.delete(id);
    if (call && failed) yield* this.#report(call, this.#judge(call));
    const writes = this.#writes.get(id);
    this.#writes.delete(id);
    return (!failed && writes) || {};
  }

  *refuseForOwner(call: Call): Generator<TurnEvent, string | undefined> {
    const [attempt = { action: 'other', target: call.tool }] = this.#attempts(call);
    const reason = "The owner's Claude Code settings do not let it run unasked.";
    return yield* this.#report(call, refusal(call.tool, attempt, reason));
  }

  #attempts({ tool, input }: Call): Attempt[] {
    return attemptsOf(tool, input).map((attempt) => ({ ...attempt, cwd: this.#cwd }));
  }

  #judge(call: Call): Refusal | undefined {
    const judge = createJudge(this.#request, [...skillFolders(this.#request), ...this.#savedOutput]);
    return judge(call.tool, this.#attempts(call));
  }

  *#report({ id }: Call, refused?: Refusal): Generator<TurnEvent, string | undefined> {
    if (refused && !this.#refused.has(id)) {
      this.#refused.add(id);
      yield refused.denial;
    }
    return refused?.message;
  }
}
