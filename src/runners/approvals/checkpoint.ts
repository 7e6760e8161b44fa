// Every tool call of a run passes here on its way from the judge to the CLI. This parks the calls that need the owner's
// yes, spends the approvals that the owner has given, and lets nothing act once the run waits for the owner.
import { createHash } from 'node:crypto';
import { relative, resolve } from 'node:path';
import type { RefusedCall } from '../../core/outcome/run.ts';
import { homeOf } from '../../files/home.ts';
import { type Attempt, type Denial, type Refusal, refusal } from '../policy/judge.ts';
import type { Bounds, TurnEvent, TurnRequest } from '../runner.ts';
import { isAsked, subjectsOf } from './asking.ts';
import { effectOfLimits, refusalByLimits } from './limits.ts';

export interface Call {
  id: string;
  tool: string;
  /** Absent if the CLI has thrown the arguments away. */
  input?: object;
  attempts: readonly Attempt[];
  /** It only makes other calls, each of which comes here too. */
  isContainer?: boolean;
}

/** Yields what is to be recorded, and then gives the message for the model if the call may not run. */
export type Ruling = Generator<TurnEvent, string | undefined>;

const MAX_PARKED = 10;
/** The longest call, as JSON, that the owner can be asked to read. */
const MAX_SHOWN = 64_000;

const ASK_OWNER = /^(mcp__aweek__|aweek_)ask_owner$/;
const ENDS_A_TURN = /^(mcp__aweek__|aweek_)(ask_owner|report)$/;
/** The arguments of the CLIs' own tools that do not change what a call does. A command's folder is compared apart. */
const INCIDENTAL = ['description', 'timeout', 'run_in_background', 'background', 'workdir'];

const PARKED =
  "aweek has not run this call, because it needs the owner's approval. They will be shown it exactly as you made it. Do not try it another way. End your turn now: this conversation goes on once they have decided.";
const HELD = {
  question:
    'aweek refused this call. You have asked the owner, so nothing more may be done until they answer. End your turn now, or call ask_owner again if that call failed.',
  approval:
    "aweek refused this call. An earlier one waits for the owner's approval, so nothing more may be done until they decide. End your turn now.",
};

export class Checkpoint {
  readonly #folder: string;
  readonly #home: string;
  readonly #bounds: Partial<Bounds>;
  /** The fingerprints of the approvals that this run has spent, and of the calls that it has parked. */
  readonly #spent = new Set<string>();
  readonly #parked = new Set<string>();
  /** By id, each call's place in the order in which the model made them. */
  readonly #places = new Map<string, number>();
  /** The calls that were let through and have no result yet. */
  readonly #running = new Map<string, { call: Call; isApproved: boolean }>();
  /** The calls that come after this place may not act. */
  #halt?: { at: number; for: keyof typeof HELD };

  constructor({
    bounds,
    folder,
    env = {},
  }: Pick<TurnRequest, 'bounds' | 'folder'> & Partial<Pick<TurnRequest, 'env'>>) {
    this.#home = homeOf(env);
    this.#bounds = bounds === 'bypass' ? {} : bounds;
    this.#folder = folder;
  }

  /** The turns of one run share a checkpoint, so that no approval is spent twice. */
  static of(request: TurnRequest & { checkpoint?: Checkpoint }): Checkpoint {
    return request.checkpoint ?? new Checkpoint(request);
  }

  /** Call it in the model's order. A CLI runs the calls of one answer side by side, and asks about them in any order. */
  sees(id: string, tool: string): number {
    const place = this.#places.get(id) ?? this.#places.size;
    this.#places.set(id, place);
    if (ASK_OWNER.test(tool)) this.#halt ??= { at: place, for: 'question' };
    return place;
  }

  /** `judged` is what the judge says of the call. */
  *decide(call: Call, judged: Refusal | undefined, { confinement }: Pick<TurnRequest, 'confinement'>): Ruling {
    this.#running.delete(call.id);
    const effect = effectOfLimits(call, { ...this.#bounds, folder: this.#folder, home: this.#home });
    const isLimited = effect === 'deny' && !judged?.denial.final;
    const refused = isLimited ? refusalByLimits(call, this.#mainAttempt(call)) : judged;
    if (refused?.denial.final) return yield* this.refuse(call, refused);
    const asked = this.#asked(call, effect === 'ask' && !refused);
    const decision = this.#decisionOn(call);
    const needsYes = refused !== undefined || asked.length > 0 || decision?.outside === true;
    if (this.#isHalted(call)) {
      if (this.#halt?.for === 'approval' && asked.length > 0) return yield* this.#park(call, asked, refused);
      if (!isReadOnly(call)) return yield* this.#hold(call);
    }
    if (needsYes && !(yield* this.#spend(call))) {
      if (asked.length > 0) return yield* this.#park(call, asked, refused);
      if (refused) return yield* this.refuse(call, refused);
    }
    const [command] = call.attempts;
    if (decision?.outside && command) confinement?.letOut(command.target);
    this.#running.set(call.id, { call, isApproved: needsYes });
    return undefined;
  }

  /** For a call that `decide` has let through, when a rule in the owner's CLI settings asks about it. */
  *confirm(question: Call): Ruling {
    const running = this.#running.get(question.id);
    const call = running?.call ?? question;
    const asked = this.#asked(call, true);
    if (running?.isApproved || asked.length === 0) return undefined;
    if (!this.#isHalted(call) && (yield* this.#spend(call))) return undefined;
    return yield* this.#park(call, asked);
  }

  /** Records a refusal, with the call if the owner could allow it. */
  *refuse(call: Call, { denial, message }: Refusal): Ruling {
    if (!denial.final && this.#decisionOn(call)?.isDenied) return yield* this.#refuseAgain(call);
    const shown = denial.final ? undefined : this.#shown(call, true);
    yield { ...denial, ...(shown && { call: shown }) };
    return message;
  }

  /** Adds the call to what the sandbox has blocked while a command ran. */
  withCall({ callId = '', ...denial }: Denial): Denial {
    // No approval would let it out.
    if (this.#bounds.sealed) return denial;
    const call = this.#running.get(callId)?.call;
    if (call && this.#decisionOn(call)?.isDenied) return { ...denial, final: true };
    const shown = call && this.#shown(call, true);
    return { ...denial, ...(shown && { call: shown }) };
  }

  ended(id: string): void {
    this.#running.delete(id);
  }

  #isHalted({ id, tool }: Call): boolean {
    const place = this.sees(id, tool);
    return this.#halt !== undefined && place > this.#halt.at;
  }

  /** What it is that the owner wants to be asked about in this call, if anything. */
  #asked({ tool, input, attempts, isContainer }: Call, byDefault: boolean): string[] {
    const { ask = [] } = this.#bounds;
    if (isContainer || ENDS_A_TURN.test(tool) || (ask.length === 0 && !byDefault)) return [];
    const subjects = subjectsOf(tool, input, attempts, this.#folder);
    return subjects.filter((subject) => isAsked(ask, subject, byDefault)).map(({ line }) => line);
  }

  #decisionOn(call: Call): NonNullable<Bounds['decisions']>[number] | undefined {
    const { decisions = [] } = this.#bounds;
    const fingerprint = decisions.length > 0 && this.#fingerprint(call);
    return decisions.find(({ id }) => id === fingerprint && !this.#spent.has(id));
  }

  /** The event is stored before the generator resumes. If it cannot be, the run stops and the call is never allowed. */
  *#spend(call: Call): Generator<TurnEvent, boolean> {
    const decision = this.#decisionOn(call);
    if (!decision || decision.isDenied) return false;
    this.#spent.add(decision.id);
    yield { type: 'approval-used', id: decision.id };
    return true;
  }

  *#park(call: Call, asked: string[], refused?: Refusal): Ruling {
    if (this.#decisionOn(call)?.isDenied) return yield* this.#refuseAgain(call);
    const shown = this.#shown(call, refused !== undefined);
    if (!shown) {
      const obstacle = this.#bounds.decisions
        ? 'it is too large to show them. Put its content in a file'
        : 'only a task can wait for that';
      const reason = `The owner wants to approve it first, and ${obstacle}.`;
      return yield* this.refuse(call, refusal(call.tool, this.#mainAttempt(call), reason));
    }
    const isOneTooMany = this.#parked.size >= MAX_PARKED && !this.#parked.has(shown.id);
    if (isOneTooMany || (this.#isHalted(call) && this.#halt?.for === 'question')) return yield* this.#hold(call);
    this.#parked.add(shown.id);
    const place = this.sees(call.id, call.tool);
    if (!this.#halt || place < this.#halt.at) this.#halt = { at: place, for: 'approval' };
    const { action, target } = this.#mainAttempt(call);
    const denial: Denial = refused?.denial ?? { type: 'denial', action, tool: call.tool, target };
    yield { ...denial, parked: true, call: { ...shown, asked } };
    return PARKED;
  }

  *#hold(call: Call): Ruling {
    yield refusal(call.tool, this.#mainAttempt(call), '').denial;
    return HELD[this.#halt?.for ?? 'approval'];
  }

  #refuseAgain(call: Call): Ruling {
    return this.refuse(call, refusal(call.tool, this.#mainAttempt(call), 'The owner has said no to it.'));
  }

  #mainAttempt({ tool, attempts: [first] }: Call): Attempt {
    if (!first) return { action: 'other', target: tool };
    const isFile = first.action === 'read' || first.action === 'write';
    return isFile ? { ...first, target: resolve(this.#folder, first.cwd ?? '.', first.target) } : first;
  }

  /** The call for the owner to decide on. Undefined where nobody can be asked, or if it is too large. */
  #shown(call: Call, needsGrant: boolean): RefusedCall | undefined {
    const { decisions, sandbox, sealed } = this.#bounds;
    if (!decisions || JSON.stringify(call.input ?? {}).length > MAX_SHOWN) return undefined;
    const outside = needsGrant && sandbox !== undefined && !sealed && call.attempts[0]?.action === 'command';
    return {
      id: this.#fingerprint(call),
      input: call.input,
      cwd: this.#cwdOf(call),
      ...(needsGrant && { needsGrant }),
      ...(outside && { outside }),
    };
  }

  /** Where a command starts, if not in the run's folder. */
  #cwdOf({ attempts: [first] }: Call): string | undefined {
    if (first?.action !== 'command') return undefined;
    return relative(this.#folder, resolve(this.#folder, first.cwd ?? '.')) || undefined;
  }

  #fingerprint(call: Call): string {
    const { tool, input, attempts } = call;
    // For an MCP server's tool, `description` may be the content that it sends, so nothing is left out.
    const isOwn = attempts[0]?.action !== 'other' && !tool.includes('aweek_');
    const significant = input && Object.entries(input).filter(([name]) => !(isOwn && INCIDENTAL.includes(name)));
    const text = JSON.stringify(
      [tool, this.#cwdOf(call), significant && Object.fromEntries(significant)],
      withSortedKeys,
    );
    return createHash('sha256').update(text).digest('hex');
  }
}

function isReadOnly({ tool, attempts }: Call): boolean {
  return ENDS_A_TURN.test(tool) || (attempts.length > 0 && attempts.every(({ action }) => action === 'read'));
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
