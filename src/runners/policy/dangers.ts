// The default denials: commands that even `shell` access refuses. They cover the common ways, and backups cover the rest.
import { startsAgentCli } from './agent-clis.ts';
import { expansions, isSpeltOut, physical, place, refuseWrite, type Scope } from './files.ts';
import { lossOfTeam } from './removals.ts';

export const AS_ANOTHER_USER = 'Running as another user';

/** What nobody wants to happen unattended. Only an `allow` pattern that itself names one lifts it. */
const DEFAULT_DENIALS: [what: string, command: RegExp][] = [
  [AS_ANOTHER_USER, /^(sudo|doas|su|pkexec)( |$)/],
  ['A force push', /^git (-[Cc] \S+ |--\S+ )*push( \S+)*? (--force\S*|--mirror|-[a-z]*f[a-z]*|\+\S+)( |$)/],
  [
    'Publishing',
    /^(npm|pnpm|yarn|bun|cargo|poetry|uv|hatch|flit|deno|jsr|lerna|changeset|vsce)( -\S+( [^-\s]\S*)?| npm| workspace \S+)* (un)?publish( |$)/,
  ],
  [
    'Publishing',
    /^((python\S* -m )?twine upload|(gem|docker|podman|helm|dotnet nuget) push|gh release create|mvn deploy)( |$)/,
  ],
];

/** Those that can be told from the words alone. */
export function listedDanger(words: string[]): string | undefined {
  const text = words.map((word) => word.replace(/\s/g, '_')).join(' ');
  return DEFAULT_DENIALS.find(([, command]) => command.test(text))?.[0];
}

/** What is wrong with `words`, which are the command `whole` or a part of it that a wrapper might run. */
export function dangerOf(words: string[], whole: string[], cwd: string, scope: Scope): string | undefined {
  const listed = listedDanger(words);
  if (listed) return listed;
  if (words === whole && startsAgentCli(whole)) return 'Starting an agent CLI, whose spend no budget would count,';
  const outside = recursivelyDeleted(words).some((word) => {
    const path = place(word, cwd, scope);
    const unknown = /^~[^/]/.test(word) || !isSpeltOut(path, scope);
    const all = words[0] === 'rm' && physical(path) === physical(scope.folder);
    return unknown || all || expansions(path, scope).some((end) => refuseWrite(end, { ...scope, access: 'edit' }));
  });
  if (outside) return "A recursive delete of anything but the project's own files, by a path spelt out,";
  return lossOfTeam(words, cwd, scope);
}

function recursivelyDeleted([program, ...args]: string[]): string[] {
  if (program === 'rm' && args.some((arg) => /^(-[a-z]*r[a-z]*|--recursive)$/i.test(arg))) {
    return args.filter((arg) => !arg.startsWith('-'));
  }
  if (program === 'find' && args.some((arg) => arg === '-delete' || arg === 'rm')) {
    const expression = args.findIndex((arg) => /^-[a-z]/.test(arg));
    return args.slice(0, expression);
  }
  return [];
}
