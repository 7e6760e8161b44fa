// What both versions of OpenCode leave unsaid about a call that "succeeded".

const PATCHED_FILE = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)$/gm;

/** Every path that a patch adds, changes, moves or deletes. GPT models get this tool in place of `write`. */
export function patchedPaths(patchText: string): string[] {
  return [...patchText.matchAll(PATCHED_FILE)].map(([, path = '']) => path.trim());
}

/** OpenCode calls a command a success whatever its exit code. */
export function commandResult(output: string, exit: number | null | undefined): { output: string; isError: boolean } {
  if (exit === undefined || exit === 0) return { output, isError: false };
  return { output: `${exit === null ? 'It was killed.' : `Exit code ${exit}`}\n${output}`, isError: true };
}
