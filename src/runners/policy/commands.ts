// Which shell commands a run may give, and which leave the sandbox. This reads a command's text, so it is a guard rail.
import { basename } from 'node:path';
import { namesOnlyTools } from '../../core/access/patterns.ts';
import { exactLine, matchesPattern } from '../../core/text/pattern.ts';
import { clip } from '../../core/text/text.ts';
import { AS_ANOTHER_USER, dangerOf, listedDanger } from './dangers.ts';
import {
  expansions,
  isConfined,
  isSpeltOut,
  place,
  refuseProtected,
  refuseRead,
  refuseSecret,
  refuseWrite,
  type Scope,
} from './files.ts';
import { parseCommandLine, type SimpleCommand } from './shell-syntax.ts';

/** Programs that run the command in their arguments. */
const WRAPPERS = /^(env|command|builtin|exec|nohup|time|timeout|nice|setsid|xargs|sudo|doas|npx|bunx|corepack)$/;
const SHELLS = /^(ba|da|z|k)?sh$/;
const ASSIGNMENT = /^\w+(\[.*\])?\+?=/;
/** Only these can run the shell's own `eval`. Behind another program it is an argument, as in `npx deno eval`. */
const BEFORE_EVAL = /^(command|builtin|time|-.*)$/;
const MAX_NESTING = 8;
const MAX_WRAPPED_WORDS = 16;

export function matchesAny(patterns: readonly string[], text: string): boolean {
  return patterns.some((pattern) => {
    const exact = exactLine(pattern);
    // A pattern is compared with a command whose quotes and spare spaces are gone, so it loses its own.
    const { commands, unreadable } = parseCommandLine(exact ?? pattern);
    const plain = commands.length === 1 && !unreadable ? commands[0]?.words.join(' ') : undefined;
    return exact === undefined ? matchesPattern(plain ?? pattern.trim(), text) : text === (plain ?? exact);
  });
}

export function refuseCommand(source: string, startDir: string, scope: Scope): string | undefined {
  if (!isConfined(scope) || scope.sandbox?.onlyAllowed) return refuseUnconfined(source, startDir, scope);
  return runsOutsideSandbox(source, startDir, scope) ? undefined : refuseConfined(source, startDir, scope);
}

/** Whether the line runs outside the sandbox: the owner's patterns must grant all of it, as they must with none. */
export function runsOutsideSandbox(source: string, startDir: string, scope: Scope): boolean {
  const allow = scope.allow.filter((pattern) => !namesOnlyTools(pattern));
  if (!isConfined(scope) || allow.length === 0) return false;
  // A line of nothing but `cd` needs no pattern, and so has none.
  const isNamed =
    isGrantedWhole(source, allow) ||
    parseCommandLine(source).commands.some(({ words }) => matchesAny(allow, words.join(' ')));
  return isNamed && refuseUnconfined(source, startDir, { ...scope, allow }) === undefined;
}

function isGrantedWhole(source: string, allow: readonly string[]): boolean {
  return allow.some((pattern) => (exactLine(pattern) ?? pattern.trim()) === source.trim());
}

/** The kernel guards the files. It cannot tell a push or a release from other traffic to an allowed host. */
function refuseConfined(source: string, cwd: string, scope: Scope, depth = 0): string | undefined {
  if (depth > MAX_NESTING) return 'It nests shells too deeply to be checked.';
  if (matchesAny(scope.deny, source.trim())) return 'The owner has denied it.';
  const { commands, unreadable } = parseCommandLine(source);
  if (unreadable) return 'It is not valid bash, or is too complex, so it cannot be checked.';
  for (const { words } of commands) {
    const grants = scope.allow.filter((pattern) => matchesAny([pattern], words.join(' ')));
    for (const run of invocations(words)) {
      if (matchesAny(scope.deny, run.join(' '))) return `The owner has denied ${quoted(run)}.`;
      const danger = listedDanger(run);
      if (danger && !grants.some((pattern) => namesDanger(pattern, danger, cwd, scope)))
        return `${danger} is refused unless the owner allows it by name: ${quoted(run)}.`;
      const script = scriptOf(run, words.slice(0, -run.length));
      const inner = script && refuseConfined(script, cwd, scope, depth + 1);
      if (inner) return inner;
    }
  }
  return undefined;
}

function refuseUnconfined(source: string, startDir: string, scope: Scope, depth = 0): string | undefined {
  if (depth > MAX_NESTING) return 'It nests shells too deeply to be checked.';
  if (matchesAny(scope.deny, source.trim())) return 'The owner has denied it.';
  const { commands, computed, unreadable } = parseCommandLine(source);
  // The grant that a refusal suggests is the whole line, so that must work however the line is built.
  const granted = isGrantedWhole(source, scope.allow);
  const anyCommand = granted || scope.access === 'shell' || scope.allow.includes('*');
  const notGranted = `With ${scope.access} access, only commands that the owner has allowed can run.`;
  if (unreadable && !granted) return 'It is not valid bash, or is too complex, so it cannot be checked.';
  if (computed && !anyCommand) return `It has a substitution or the like, so it cannot be checked. ${notGranted}`;

  let cwd = startDir;
  for (const command of commands) {
    const { words } = command;
    const grants = granted ? [] : scope.allow.filter((pattern) => matchesAny([pattern], words.join(' ')));
    const refusal = refuseFiles(command, cwd, scope, anyCommand);
    if (refusal) return refusal;
    if (words[0] === 'cd' || words[0] === 'pushd') {
      cwd = place(words.findLast((word, index) => index > 0 && word !== '--') ?? '~', cwd, scope);
      if (commands.length > 1 && isSpeltOut(cwd, scope) && !refuseRead(cwd, scope)) continue;
    }
    if (!anyCommand && grants.length === 0) return `${quoted(words)} is not allowed. ${notGranted}`;
    for (const run of invocations(words)) {
      const text = run.join(' ');
      if (matchesAny(scope.deny, text)) return `The owner has denied ${quoted(run)}.`;
      const danger = granted ? undefined : dangerOf(run, words, cwd, scope);
      if (danger && !grants.some((pattern) => namesDanger(pattern, danger, cwd, scope)))
        return `${danger} is refused unless the owner allows it by name: ${quoted(run)}.`;
      const script = scriptOf(run, words.slice(0, -run.length));
      if (!script) continue;
      const allow = granted ? [script] : scope.allow;
      const inner = refuseUnconfined(script, cwd, { ...scope, access: 'shell', allow }, depth + 1);
      if (inner) return inner;
    }
  }
  return undefined;
}

const quoted = (words: string[]): string =>
  words.length > 0 ? `\`${clip(words.join(' '), 200)}\`` : 'A bare redirection';

function refuseFiles(
  { words, reads, writes }: SimpleCommand,
  cwd: string,
  scope: Scope,
  anyCommand: boolean,
): string | undefined {
  for (const word of [...words, ...reads]) {
    // The value of an option or a variable, as in --git-dir=PATH, is a path too.
    const paths = [...new Set([word, word.replace(/^[\w-]+=/, '')])].flatMap((each) =>
      expansions(place(each, cwd, scope), scope),
    );
    if (paths.some((path) => refuseSecret(path, scope))) return `${word} holds secrets, which no run may read.`;
  }
  for (const word of writes.filter((target) => !/^\/dev\/(null|stdout|stderr)$/.test(target))) {
    const path = place(word, cwd, scope);
    const unchecked = /[$*?[{]/.test(word) ? 'Its path is not spelt out.' : undefined;
    const refusal = anyCommand ? refuseProtected(path, scope) : (unchecked ?? refuseWrite(path, scope));
    if (refusal) return `It writes to ${word}. ${refusal}`;
  }
  return undefined;
}

/** The command as written and with its program's bare name, then whatever a wrapper in it might run. */
function invocations(words: string[]): string[][] {
  const from = (start: number): string[] => [basename(words[start] ?? ''), ...words.slice(start + 1)];
  const first = Math.max(
    0,
    words.findIndex((word) => !ASSIGNMENT.test(word)),
  );
  const wraps = WRAPPERS.test(basename(words[first] ?? ''));
  const count = wraps ? Math.min(words.length - first, MAX_WRAPPED_WORDS) : 1;
  const executed = words[first] === 'find' ? words.findIndex((word) => /^-exec(dir)?$/.test(word)) + 1 : 0;
  return [
    words,
    ...(executed ? [from(executed)] : []),
    ...Array.from({ length: count }, (_, offset) => from(first + offset)),
  ];
}

/** Each way to write the command, and whatever it starts through a wrapper or a shell. `ask` looks at all of them. */
export function spellingsOf(words: string[], depth = 0): string[] {
  return invocations(words).flatMap((run) => {
    const script = depth < MAX_NESTING && scriptOf(run, words.slice(0, -run.length));
    const inner = script ? parseCommandLine(script).commands : [];
    return [run.join(' '), ...inner.flatMap((command) => spellingsOf(command.words, depth + 1))];
  });
}

function scriptOf([program = '', ...args]: string[], before: string[]): string | undefined {
  if (program === 'eval' && before.every((word) => ASSIGNMENT.test(word) || BEFORE_EVAL.test(word)))
    return args.join(' ');
  const flag = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg));
  return SHELLS.test(program) && flag >= 0 ? args[flag + 1] : undefined;
}

/** Whether the pattern lifts that denial: `git push --force *` does, and `git *` does not. */
function namesDanger(pattern: string, danger: string, cwd: string, scope: Scope): boolean {
  const named = parseCommandLine(pattern).commands.flatMap(({ words }) =>
    invocations(words).map((run) => dangerOf(run, words, cwd, scope)),
  );
  return named.includes(danger) || named.includes(AS_ANOTHER_USER);
}
