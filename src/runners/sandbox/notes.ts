// What the model and the owner are told about what the sandbox blocked.
import { clip, printable } from '../../core/text/text.ts';
import { statsOf } from '../../files/walk.ts';
import { refuseProtected, refuseRead, refuseWrite, type Scope } from '../policy/files.ts';
import type { Blocked } from './blocked.ts';
import type { Aftermath } from './enclosure.ts';

const MAX_NAMED = 5;

export type Refused = Blocked & { final?: true };

const isGitState = (path: string): boolean => /\/\.git\/(?!hooks|info|config)/.test(path);

function isFinal({ action, target }: Blocked, scope: Scope): boolean {
  if (action === 'network') return false;
  if (statsOf(target)?.isSocket()) return true;
  const isHidden =
    /\/\.aweek(\/|$)/.test(target) ||
    refuseRead(target, { ...scope, readPaths: [target], cliFolders: [] }) !== undefined;
  if (action === 'read' || isHidden) return isHidden;
  if (scope.access === 'read') return refuseWrite(target, { ...scope, access: 'edit' }) !== undefined;
  // The owner may still let this one command out, unless it would change what no run may.
  return !isGitState(target) && (target.includes('/.git/') || refuseProtected(target, scope) !== undefined);
}

function explain({ action, target, final }: Refused, scope: Scope): string {
  const named = clip(printable(target), 300);
  if (action === 'network') return `reaching ${named}, which is not among your hosts.`;
  if (action === 'read')
    return `reading ${named}, which is ${final ? 'hidden from every run' : 'outside the project'}.`;
  if (scope.access === 'read')
    return `writing ${named}. With read access, only your deliverables folder and $TMPDIR can be written.`;
  if (!isGitState(target)) return `writing ${named}.`;
  const what =
    scope.folder === scope.projectDir
      ? "Git can only read the owner's checkout, so leave your changes unstaged."
      : 'Git can stage, and commit to your own branch. It cannot stash, tag, or change another branch.';
  return `writing ${named}. ${what}`;
}

/** `note` follows the command's output, and is empty if there is nothing to say. */
export function describeAftermath({ blocked, notKept }: Aftermath, scope: Scope): { refused: Refused[]; note: string } {
  const refused = blocked
    .slice(0, MAX_NAMED)
    .map((each): Refused => ({ ...each, ...(isFinal(each, scope) && { final: true }) }));
  const lines = [
    ...refused.map((each) => `aweek's sandbox kept this command from ${explain(each, scope)}`),
    ...(refused.length > 0 ? ['Carry on another way, or report that you are blocked. The owner is shown this.'] : []),
    ...(notKept
      ? [`aweek's sandbox undid what this command staged or committed. Your files are unchanged. ${notKept}`]
      : []),
  ];
  return { refused, note: lines.length > 0 ? `\n${lines.join('\n')}\n` : '' };
}
