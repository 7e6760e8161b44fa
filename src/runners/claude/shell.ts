// How Claude Code calls its shell for the Bash tool: `... && eval COMMAND && pwd -P >| FILE`.
import { parseCommandLine } from '../policy/shell-syntax.ts';

/** Undefined for any other use of the shell. `cwdFile` is where it will look for the folder that the command ended in. */
export function unwrapCommand(script: string): { command: string; cwdFile: string } | undefined {
  const [evaluated, last] = parseCommandLine(script).commands.slice(-2);
  const [[name, ...words] = [], [cwdFile] = []] = [evaluated?.words, last?.writes];
  return name === 'eval' && last?.words[0] === 'pwd' && cwdFile ? { command: words.join(' '), cwdFile } : undefined;
}
