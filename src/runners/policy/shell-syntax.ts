// Which commands a line of bash holds, and where it redirects. unbash parses it, and nothing is expanded.
import { runInNewContext } from 'node:vm';
import {
  type Assignment,
  type Command,
  forEachChild,
  parse,
  type Redirection,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash';

export interface SimpleCommand {
  /** With quotes removed. A substitution leaves a `$`, as a variable does. */
  words: string[];
  reads: string[];
  writes: string[];
}

export interface CommandLine {
  /** In the order they run, those in substitutions included. A construct such as `for f in a b` counts as one. */
  commands: SimpleCommand[];
  /** Holds a substitution or the like, so its words are not all that it would run. */
  computed: boolean;
  /** Has a syntax error or is too complex, so some commands may be missing. */
  unreadable?: true;
}

/** These run or evaluate something, or are read differently by a shell other than bash. */
const COMPUTED = new Set<SyntaxNode['type']>([
  'CommandExpansion',
  'ProcessSubstitution',
  'ArithmeticExpansion',
  'ArithmeticCommand',
  'ArithmeticFor',
  'AnsiCQuoted',
  'LocaleString',
  'ExtendedGlob',
  'FileDescriptorVariable',
]);

/** unbash can take 20 s over 100 kB of `$($($(`, and the run cannot be stopped meanwhile. */
const TIME_LIMIT_MS = 2000;
/** A time limit costs a thread, which is not worth starting for a line this short. */
const LONGEST_UNTIMED = 1000;

export function parseCommandLine(source: string): CommandLine {
  const line: CommandLine = { commands: [], computed: false };
  const read = (): void => collect(parse(source), line);
  try {
    if (source.length <= LONGEST_UNTIMED) read();
    else runInNewContext('read()', { read }, { timeout: TIME_LIMIT_MS });
    return line;
  } catch {
    // It ran out of time, or a very long expression overflowed the stack.
    return { commands: [], computed: true, unreadable: true };
  }
}

/** `before` are the keywords in front of a command, which a pattern sees as its first words. */
function collect(node: SyntaxNode, line: CommandLine, before: string[] = []): void {
  if (isUnreadable(node)) line.unreadable = true;
  if (isComputed(node)) line.computed = true;
  const heading = headingOf(node);
  if (heading) line.commands.push({ words: heading, reads: [], writes: [] });
  // The files are opened before a `cd` in the body can take effect.
  if (node.type === 'Redirected') line.commands.push({ words: [], ...filesOf(node.redirects) });
  const timed = node.type === 'Pipeline' && node.prefixes.some(({ type }) => type === 'Time');
  forEachChild(node, (child) => collect(child, line, timed && child === node.commands[0] ? ['time'] : []));
  if (node.type === 'Command') line.commands.push(simpleCommand(node, before));
}

function isUnreadable(node: SyntaxNode): boolean {
  if (node.type === 'Script') return Boolean(node.errors?.length);
  // The inside of a `${...}` that unbash does not know is left as text.
  if (node.type === 'Unknown') return /[$`]/.test(node.operator);
  return 'script' in node && !node.script;
}

function isComputed(node: SyntaxNode): boolean {
  // Anything but a plain ${NAME} may assign or evaluate.
  return node.type === 'ParameterExpansion' ? !/^\$\{\w+\}$/.test(node.text) : COMPUTED.has(node.type);
}

/** A construct needs a grant as a command does, since it can set `PATH`, repeat a `cd` or name a secret. */
function headingOf(node: SyntaxNode): string[] | undefined {
  switch (node.type) {
    case 'For':
    case 'Select':
      return [node.type.toLowerCase(), textOf(node.name), 'in', ...(node.wordlist ?? []).map(textOf)];
    case 'Case':
      return ['case', textOf(node.word), 'in'];
    case 'TestCommand':
      return ['[[', ...testWords(node.expression), ']]'];
    case 'While':
      return [node.kind];
    case 'BraceGroup':
      return ['{'];
    case 'If':
    case 'Function':
    case 'Coproc':
      return [node.type.toLowerCase()];
    default:
      return undefined;
  }
}

function testWords(node: SyntaxNode): string[] {
  if (node.type === 'Word') return [textOf(node)];
  if (node.type === 'Negation') return ['!'];
  if (node.type === 'TestUnary') return [node.operator, textOf(node.operand)];
  const words: string[][] = [];
  forEachChild(node, (child) => words.push(testWords(child)));
  return words.flatMap((each, index) => (index > 0 && 'operator' in node ? [node.operator, ...each] : each));
}

function simpleCommand({ prefix, name, args, redirects }: Command, before: string[]): SimpleCommand {
  const words = [...prefix.filter((each) => each.type === 'Assignment'), ...(name ? [name] : []), ...args];
  const { reads, writes } = filesOf(redirects);
  // An array's elements are often files that a later command reads.
  const elements = words.flatMap((word) =>
    word.type === 'Assignment' && word.value.type === 'ArrayValue' ? word.value.elements.map(textOf) : [],
  );
  return { words: [...before, ...words.map(textOf)], reads: [...reads, ...elements], writes };
}

function filesOf(redirects: readonly Redirection[]): Omit<SimpleCommand, 'words'> {
  const files: Omit<SimpleCommand, 'words'> = { reads: [], writes: [] };
  for (const redirect of redirects) {
    if (redirect.type !== 'Redirect' || !redirect.target) continue;
    const target = textOf(redirect.target);
    const isDescriptor = redirect.operator.endsWith('&') && /^(\d+-?|-)$/.test(target);
    if (!isDescriptor) files[redirect.operator === '<' ? 'reads' : 'writes'].push(target);
  }
  return files;
}

function textOf(node: Word | WordPart | Assignment): string {
  if (node.type === 'Assignment') {
    const { name, index, append, value } = node;
    const assigned = value.type === 'Word' ? textOf(value) : `(${value.elements.map(textOf).join(' ')})`;
    return `${name}${index ? `[${textOf(index)}]` : ''}${append ? '+' : ''}=${assigned}`;
  }
  if ('script' in node || node.type === 'ArithmeticExpansion') return '$';
  if (node.type === 'Word') return node.parts?.map(textOf).join('') ?? node.value;
  if (node.type === 'DoubleQuoted' || node.type === 'LocaleString') return node.parts.map(textOf).join('');
  if (node.type === 'BraceExpansion' && node.parts) return `{${node.parts.map(textOf).join('')}}`;
  return 'value' in node ? node.value : node.text;
}
