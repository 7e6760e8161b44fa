// What lies between two commits, with paths from the repository's top whatever the owner's settings say.
import { type Checkout, gitIn } from './commits.ts';
import { askGit, entriesOf } from './git.ts';

const PLAIN_DIFF = [
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--no-relative',
  '--ignore-submodules=none',
  '--submodule=short',
  '--src-prefix=a/',
  '--dst-prefix=b/',
];

export interface ChangedFile {
  path: string;
  status: 'added' | 'changed' | 'deleted';
}

/** A patch of over `maxBytes` keeps its start and its end. */
export async function patchBetween(
  checkout: Checkout,
  [from, to]: readonly [string, string],
  maxBytes: number,
): Promise<{ text: string; truncated: boolean }> {
  const options = { ...checkout, keepBytes: maxBytes };
  const { stdout, truncated } = await askGit(checkout.projectDir, options, 'diff', ...PLAIN_DIFF, from, to, '--');
  return { text: stdout, truncated };
}

export async function filesBetween(checkout: Checkout, from: string, to: string): Promise<ChangedFile[]> {
  const listing = await gitIn(checkout, 'diff', ...PLAIN_DIFF, '--no-renames', '--name-status', '-z', from, to, '--');
  return [...listing.matchAll(/(\w)\0([^\0]+)/g)].map(([, letter, path = '']) => ({
    path,
    status: letter === 'A' ? 'added' : letter === 'D' ? 'deleted' : 'changed',
  }));
}

/** A line for each of the first files, and then one for all of them. */
export function statBetween(checkout: Checkout, from: string, to: string): Promise<string> {
  return gitIn(checkout, 'diff', ...PLAIN_DIFF, '--stat=100', '--stat-count=20', from, to, '--');
}

/** `2 files changed, 5 insertions(+)` */
export const sizeIn = (stat: string): string => stat.split('\n').at(-1)?.trim() ?? '';

/** The files that have gained or lost git's conflict markers. */
export async function filesWithMarkers(checkout: Checkout, from: string, to: string): Promise<string[]> {
  const search = ['-G^(<{7}|>{7}) [0-9a-f]{40}', '--name-only', '-z'];
  return entriesOf(await gitIn(checkout, 'diff', ...PLAIN_DIFF, ...search, from, to, '--'));
}

/** Git writes a name that holds a quote, a backslash or a control character as C does. */
function unquoted(name: string): string {
  return name.replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
    code.length > 1
      ? String.fromCharCode(Number.parseInt(code, 8))
      : ('\x07\b\t\n\v\f\r'['abtnvfr'.indexOf(code)] ?? code),
  );
}

/** The lines that any commit on the way adds, by file. A line that a later commit removes is still in the history. */
export async function linesAdded(checkout: Checkout, from: string, to: string): Promise<Map<string, string[]>> {
  const patches = ['--patch', '--unified=0', '--output-indicator-new=>', '--format=', '--no-show-signature'];
  const history = await gitIn(checkout, 'log', ...PLAIN_DIFF, ...patches, `${from}..${to}`, '--');
  // The log leaves out what a merge itself adds.
  const whole = await gitIn(checkout, 'diff', ...PLAIN_DIFF, ...patches.slice(0, 3), from, to, '--');
  const added = new Map<string, string[]>();
  let lines: string[] = [];
  for (const line of `${history}\n${whole}`.split('\n')) {
    const [, quoted, plain] = /^\+\+\+ (?:"b\/(.*)"|b\/(.*?))\t?$/s.exec(line) ?? [];
    const path = plain ?? (quoted && unquoted(quoted));
    if (path) {
      lines = added.get(path) ?? [];
      added.set(path, lines);
    } else if (line.startsWith('>')) lines.push(line.slice(1));
  }
  return added;
}
