// Answering OpenCode's permission questions. It is set to ask about every tool call, in every session.

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Agent } from '@opencode-ai/sdk/v2/types';
import { Checkpoint } from '../../approvals/checkpoint.ts';
import { EXTRA_PERMISSIONS, ownersRuling } from '../../approvals/opencode-rules.ts';
import { type Attempt, createJudge, type Judge, refusal, searchRoot } from '../../policy/judge.ts';
import type { TurnEvent, TurnRequest } from '../../runner.ts';
import type { Shims } from '../shims.ts';
import { cliFolders } from '../surroundings.ts';
import { grantCommand, NOT_GRANTED } from './granted-shell.ts';
import { EVERYTHING } from './launch.ts';
import type { Question, ToolPart } from './protocol.ts';

/** Every level may use these. */
const HARMLESS = /^(webfetch|websearch|codesearch|todowrite|todoread|skill|aweek_.*)$/;
/** How OpenCode finds the files that it pastes, unasked, into a subagent's prompt. */
const FILE_MENTION = /(?<![\w`])@(\.?[^\s`,.]*(?:\.[^\s`,.]+)*)/g;

export type Reply = (questionId: string, reply: { reply: 'once' } | { reply: 'reject'; message: string }) => void;

interface Call {
  part: ToolPart;
  /** The agent that made it. */
  agent?: string;
  refusal?: { questionId: string; message: string; sent: boolean };
}

export class Permissions {
  readonly #request: TurnRequest;
  readonly #shims: Shims;
  readonly #agents: Agent[];
  readonly #reply: Reply;
  readonly #judge: Judge;
  readonly #checkpoint: Checkpoint;
  /** The calls in progress, by id. */
  readonly #calls = new Map<string, Call>();
  /** A question can overtake the event that gives its call's input. */
  #unjudged: Question[] = [];

  constructor(request: TurnRequest, shims: Shims, agents: Agent[], reply: Reply) {
    this.#request = request;
    this.#shims = shims;
    this.#agents = agents;
    this.#reply = reply;
    this.#judge = createJudge(request, cliFolders(request));
    this.#checkpoint = Checkpoint.of(request);
  }

  *asked(question: Question): Generator<TurnEvent> {
    this.#unjudged.push(question);
    yield* this.#answer();
  }

  *callChanged(part: ToolPart, agent?: string): Generator<TurnEvent> {
    const { status, input } = part.state;
    this.#checkpoint.sees(part.callID, part.tool);
    if (status === 'pending' || status === 'running') {
      this.#calls.set(part.callID, { ...this.#calls.get(part.callID), part, agent });
    } else this.#calls.delete(part.callID);
    if (part.tool === 'bash' && part.state.status === 'completed' && part.state.output.trim() === NOT_GRANTED) {
      yield { type: 'denial', action: 'command', tool: part.tool, target: input.command ?? '' };
    }
    // A call to a tool that was not offered comes as a call to `invalid`. It may be one that needs a grant.
    if (part.tool === 'invalid' && status === 'completed' && input.tool?.includes('_') && !HARMLESS.test(input.tool)) {
      const call = { id: part.callID, tool: input.tool, attempts: [{ action: 'other', target: input.tool } as const] };
      const refused = this.#judge(call.tool, call.attempts);
      if (refused) yield* this.#checkpoint.refuse(call, refused);
    }
    yield* this.#answer();
  }

  *#answer(): Generator<TurnEvent> {
    const questions = this.#unjudged;
    this.#unjudged = [];
    for (const question of questions) {
      const call = this.#calls.get(question.tool?.callID ?? '');
      const needsNoCall =
        EXTRA_PERMISSIONS.test(question.permission) || (HARMLESS.test(question.permission) && !question.tool);
      if (needsNoCall && !this.#ownersRulings(question, call).includes('deny')) {
        this.#reply(question.id, { reply: 'once' });
      } else if (!question.tool)
        this.#reply(question.id, { reply: 'reject', message: 'Nobody is here to approve it.' });
      else if (call?.part.state.status !== 'running') this.#unjudged.push(question);
      else yield* this.#decide(question, call);
    }
    this.#sendRefusals();
  }

  *#decide(question: Question, call: Call): Generator<TurnEvent> {
    const { tool, callID: id, state } = call.part;
    const rulings = this.#ownersRulings(question, call);
    const attempts = attemptsOf(question, call.part, this.#request.folder);
    const [main = { action: 'other', target: tool }] = attempts;
    const refused =
      this.#judge(tool, attempts) ??
      this.#shims.refuseUnfilteredSearch(tool, main) ??
      (rulings.includes('deny') ? refusal(tool, main, "The owner's OpenCode settings deny it.") : undefined);
    const judged = { id, tool, input: state.input, attempts };
    let message = yield* this.#checkpoint.decide(judged, refused, this.#request);
    if (rulings.includes('ask') && this.#request.bounds !== 'bypass')
      message ??= yield* this.#checkpoint.confirm(judged);
    if (message) {
      call.refusal = { questionId: question.id, message, sent: false };
      return;
    }
    if (question.permission === 'bash') grantCommand(this.#request, this.#shims, question.id, main.target);
    this.#reply(question.id, { reply: 'once' });
  }

  /** OpenCode takes one refusal as refusing every open question of that session, so it waits for its siblings. */
  #sendRefusals(): void {
    const calls = [...this.#calls.values()];
    for (const { part, refusal: held } of calls) {
      if (!held || held.sent || calls.some((other) => other.part.sessionID === part.sessionID && !other.refusal))
        continue;
      held.sent = true;
      this.#reply(held.questionId, { reply: 'reject', message: held.message });
    }
  }

  /** Being asked about everything must not undo what the owner's own configuration denies or asks about. */
  #ownersRulings({ permission, patterns }: Question, call?: Call): (string | undefined)[] {
    if (permission === 'external_directory' || permission.startsWith('aweek_')) return [];
    const rules = this.#agents.find(({ name }) => name === call?.agent)?.permission ?? [];
    const theirs = rules.filter((rule) => !rule.permission.includes(EVERYTHING));
    return patterns.map((text) => ownersRuling(theirs, permission, text));
  }
}

function attemptsOf({ permission, metadata }: Question, { state: { input } }: ToolPart, folder: string): Attempt[] {
  switch (permission) {
    case 'bash':
      return [{ action: 'command', target: metadata.command ?? input.command ?? '', cwd: input.workdir }];
    case 'edit': {
      const patched = metadata.files?.flatMap(({ filePath, movePath }) => [filePath, movePath ?? filePath]);
      return (patched ?? [metadata.filepath ?? '/']).map((target) => ({ action: 'write', target }));
    }
    case 'read':
    case 'lsp':
      return [{ action: 'read', target: input.filePath ?? '/' }];
    case 'grep':
    case 'list':
      return [{ action: 'read', target: searchRoot(input.path) }];
    case 'glob':
      return [{ action: 'read', target: searchRoot(input.path, input.pattern) }];
    case 'task':
      return mentionedFiles(input.prompt ?? '', folder).map((target) => ({ action: 'read', target }));
    default:
      return HARMLESS.test(permission) ? [] : [{ action: 'other', target: permission }];
  }
}

/** A mention starts at the root of the git repository, or of the disk where there is none. */
function mentionedFiles(prompt: string, folder: string): string[] {
  let root = folder;
  while (root !== '/' && !existsSync(join(root, '.git'))) root = resolve(root, '..');
  const names = [...prompt.matchAll(FILE_MENTION)].flatMap(([, name]) => name || []);
  return names.flatMap((name) => (name.startsWith('~/') ? name : [resolve(root, name)].filter(existsSync)));
}
