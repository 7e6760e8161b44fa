import type { ResultOf } from '../../skills/registry.ts';
import { dim, type Lines, yellow } from '../terminal.ts';
import { heading, issueLines, nextStep } from '../views/prose.ts';
import { runTable } from '../views/runs.ts';

export function runList({ runs, timeZone, issues }: ResultOf<'runs', 'list'>, agent?: string, week?: string): Lines {
  return [
    runs[0]
      ? [runTable(runs, timeZone), '', nextStep(`aweek logs ${runs[0].taskId}`)]
      : `No runs${agent ? ` of ${agent}` : ''} ${week ? `in ${week}` : 'yet'}.`,
    issueLines(issues),
  ];
}

export function worktreeLines({ worktrees }: ResultOf<'runs', 'worktrees'>): Lines {
  if (worktrees.length === 0) return 'No run has left a worktree.';
  return worktrees.map(({ branch, path, uncommitted }) => [
    heading(branch),
    `  ${path}`,
    `  ${uncommitted ? yellow('It holds uncommitted work, so aweek keeps it.') : dim('It is clean, and is removed once its task has ended.')}`,
  ]);
}
