// What an agent's tool limits say about one call.
import { existsSync } from 'node:fs';
import { basename, relative, resolve } from 'node:path';
import { type Effect, FILE_TOOLS, type Limit, parseLimit, toolNamed } from '../../core/access/tool-limits.ts';
import { exactLine, matchesPattern } from '../../core/text/pattern.ts';
import { matchesAny } from '../policy/commands.ts';
import { destinations, isWithin, locate, physical } from '../policy/files.ts';
import { type Attempt, type Refusal, refusal } from '../policy/judge.ts';
import type { Bounds } from '../runner.ts';
import { subjectsOf } from './asking.ts';

interface Call {
  tool: string;
  input?: object;
  attempts: readonly Attempt[];
}

export interface Place extends Partial<Pick<Bounds, 'toolLimits' | 'allow' | 'deliverablesDir'>> {
  folder: string;
  home: string;
}

const REASON = 'The limits that you were hired with do not allow it.';
/** The argument that says what a tool with no attempts is used on, as each CLI names it. */
const OBJECTS = ['url', 'query', 'subagent_type', 'agent', 'skill', 'name', 'id'];

const strictest = (effects: Effect[]): Effect =>
  (['deny', 'ask'] as const).find((effect) => effects.includes(effect)) ?? 'allow';

function lastMatch(limits: Limit[], tool: string, matches: (pattern: string, effect: Effect) => boolean): Effect {
  const last = limits.findLast((each) => each.tool === tool && (!each.pattern || matches(each.pattern, each.effect)));
  return last?.effect ?? 'allow';
}

function ofCommand(limits: Limit[], attempt: Attempt, { allow = [], folder }: Place): Effect {
  const isGrantedWhole = allow.some((pattern) => (exactLine(pattern) ?? pattern.trim()) === attempt.target.trim());
  const parts = subjectsOf('bash', undefined, [attempt], folder).flatMap((subject) => subject.parts);
  const acting = parts.filter((part) => !part.isExceptedBy('cd *'));
  const effects = (acting.length > 0 ? acting : parts).map((part) => {
    const effect = lastMatch(limits, 'bash', (pattern, of) =>
      of === 'allow' ? part.isExceptedBy(pattern) : part.isNamedBy(pattern),
    );
    return effect === 'deny' && (isGrantedWhole || allow.some(part.isExceptedBy)) ? 'allow' : effect;
  });
  return strictest(effects);
}

function ofFile(limits: Limit[], call: Call, { target, cwd = '.' }: Attempt, place: Place): Effect {
  const { folder, home, deliverablesDir } = place;
  const path = locate(target, resolve(folder, cwd), home);
  const ends = destinations(path);
  if (deliverablesDir && ends.every((end) => isWithin(deliverablesDir, end))) return 'allow';
  // A patch that adds a file does what `write` does.
  const tool = /patch$/.test(call.tool) && !existsSync(path) ? 'write' : (toolNamed(call.tool) ?? 'read');
  // What may not be read may not be searched by name either.
  const reading = limits.filter((each) => each.tool === 'read');
  const unreadable = tool === 'grep' && reading.every(({ pattern }) => pattern) ? ['read'] : [];
  const effects = ends.flatMap((end) => {
    const inside = relative(physical(folder), end);
    // Claude Code starts `/a` at the project and `//a` at the root, and finds a bare name in any folder.
    const spellings = [inside, `/${inside}`, end, `/${end}`, `~/${relative(physical(home), end)}`];
    const matches = (pattern: string, effect: Effect): boolean =>
      effect === 'allow'
        ? (/^[/~]/.test(pattern) ? spellings : [inside]).some((text) => matchesPattern(pattern, text))
        : [...(/^[/~]/.test(pattern) ? spellings : [inside]), basename(end)].some((text) =>
            [text, `${text}/`].some((each) => matchesPattern(pattern.toLowerCase(), each.toLowerCase())),
          );
    return [tool, ...unreadable].map((each) => lastMatch(limits, each, matches));
  });
  return strictest(effects);
}

function ofServerTool(limits: Limit[], name: string, { allow = [] }: Place): Effect {
  const effect = limits.findLast(({ tool }) => tool.includes('_') && matchesPattern(tool, name))?.effect ?? 'allow';
  return effect === 'deny' && matchesAny(allow, name) ? 'allow' : effect;
}

/** aweek's own tools and the deliverables folder are never limited, and a pattern that the owner has allowed wins. */
export function effectOfLimits(call: Call, place: Place): Effect {
  const limits = (place.toolLimits ?? []).map(parseLimit);
  if (limits.length === 0) return 'allow';
  const tool = toolNamed(call.tool);
  if (tool && tool !== 'bash' && !FILE_TOOLS.includes(tool)) {
    const input = new Map<string, unknown>(Object.entries(call.input ?? {}));
    const object = OBJECTS.map((name) => input.get(name)).find((value) => typeof value === 'string') ?? '';
    return lastMatch(limits, tool, (pattern) => matchesPattern(pattern.toLowerCase(), object.toLowerCase()));
  }
  const effects = call.attempts.map((attempt) => {
    if (attempt.action === 'command') return ofCommand(limits, attempt, place);
    return attempt.action === 'other'
      ? ofServerTool(limits, attempt.target, place)
      : ofFile(limits, call, attempt, place);
  });
  return strictest(effects);
}

/** It is final unless an `allow` pattern could lift it. */
export function refusalByLimits({ tool, attempts: [first] }: Call, main: Attempt): Refusal {
  return refusal(tool, main, REASON, first?.action !== 'command' && first?.action !== 'other');
}
