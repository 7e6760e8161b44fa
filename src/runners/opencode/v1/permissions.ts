// Answering OpenCode's permission questions. It is set to ask about every tool call, in every session.

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Agent } from '@opencode-ai/sdk/v2/types';
import { matchesPattern } from '../../../core/text/pattern.ts';
import { type Attempt, createJudge, type Judge, refusal, searchRoot } from '../../policy/judge.ts';
import type { TurnEvent, TurnRequest } from '../../runner.ts';
import type { Shims } from '../shims.ts';
import { cliFolders } from '../surroundings.ts';
import { grantCommand, NOT_GRANTED } from './granted-shell.ts';
import { EVERYTHING } from './launch.ts';
import type { Question, ToolPart } from './protocol.ts';

/** `external_directory` and `doom_loop` come on top of a call's own question, which is the one that is judged. */
const HARMLESS = /^(external_directory|doom_loop|webfetch|websearch|codesearch|todowrite|todoread|skill|aweek_.*)$/;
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
  }

  *asked(question: Question): Generator<TurnEvent> {
    this.#unjudged.push(question);
    yield* this.#answer();
  }

  *callChanged(part: ToolPart, agent?: string): Generator<TurnEvent> {
    const { status, input } = part.state;
    if (status === 'pending' || status === 'running') {
      this.#calls.set(part.callID, { ...this.#calls.get(part.callID), part, agent });
    } else this.#calls.delete(part.callID);
    if (part.tool === 'bash' && part.state.status === 'completed' && part.state.output.trim() === NOT_GRANTED) {
      yield { type: 'denial', action: 'command', tool: part.tool, target: input.command ?? '' };
    }
    // A call to a tool that was not offered comes as a call to `invalid`. It may be one that needs a grant.
    if (part.tool === 'invalid' && status === 'completed' && input.tool?.includes('_') && !HARMLESS.test(input.tool)) {
      const refused = this.#judge(input.tool, [{ action: 'other', target: input.tool }]);
      if (refused) yield refused.denial;
    }
    yield* this.#answer();
  }

  *#answer(): Generator<TurnEvent> {
    const questions = this.#unjudged;
    this.#unjudged = [];
    for (const question of questions) {
      const call = this.#calls.get(question.tool?.callID ?? '');
      if (HARMLESS.test(question.permission) && !this.#deniedByOwner(question, call)) {
        this.#reply(question.id, { reply: 'once' });
      } else if (!question.tool)
        this.#reply(question.id, { reply: 'reject', message: 'Nobody is here to approve it.' });
      else if (call?.part.state.status !== 'running') this.#unjudged.push(question);
      else yield* this.#decide(question, call);
    }
    this.#sendRefusals();
  }

  *#decide(question: Question, call: Call): Generator<TurnEvent> {
    const { tool } = call.part;
    const attempts = attemptsOf(question, call.part, this.#request.folder);
    const [main = { action: 'other', target: tool }] = attempts;
    const refused =
      this.#judge(tool, attempts) ??
      this.#shims.refuseUnfilteredSearch(tool, main) ??
      (this.#deniedByOwner(question, call) ? refusal(tool, main, "The owner's OpenCode settings deny it.") : undefined);
    if (refused) {
      call.refusal = { questionId: question.id, message: refused.message, sent: false };
      yield refused.denial;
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

  /** Being asked about everything must not undo what the owner's own configuration denies. */
  #deniedByOwner({ permission, patterns }: Question, call?: Call): boolean {
    const rules = this.#agents.find(({ name }) => name === call?.agent)?.permission ?? [];
    const theirs = rules.filter(
      (rule) => !rule.permission.includes(EVERYTHING) && matchesPattern(rule.permission, permission),
    );
    const exempt = permission === 'external_directory' || permission.startsWith('aweek_');
    return (
      !exempt &&
      patterns.some((text) => theirs.findLast((rule) => matchesPattern(rule.pattern, text))?.action === 'deny')
    );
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
