import { summaryOf } from '../../core/team/difference-text.ts';
import type { Session } from '../session.ts';
import { heartbeatWarning } from '../views/heartbeat-warning.ts';
import { paragraph } from '../views/prose.ts';
import { warningLines } from '../views/steps.ts';
import { confirmDifference } from './confirm.ts';
import { differenceLines, keptLines } from './view.ts';

export async function apply(
  cli: Session,
  source: string,
  { dryRun, prune }: { dryRun?: true; prune?: true },
): Promise<void> {
  const difference = await cli.aweek.team.diff({ source, prune });
  const { changes, digest } = difference;
  if (dryRun || changes.length === 0) {
    const summary = changes.length > 0 ? `${summaryOf(changes)} Nothing was changed.` : 'There is nothing to change.';
    // With no changes to agree to, applying only notes the names of the routines' files.
    const result = dryRun ? difference : await cli.aweek.team.apply({ source, prune, digest });
    return cli.show(result, () => [differenceLines(difference), keptLines(difference), paragraph(summary)]);
  }
  await confirmDifference(cli, difference, keptLines(difference));
  const applied = await cli.aweek.team.apply({ source, prune, digest, confirmed: true });
  const addsRoutines = changes.some(({ kind, action }) => kind === 'routine' && action === 'add');
  cli.show(applied, (result) => [
    `Applied ${result.source}.`,
    warningLines(result.warnings),
    addsRoutines && heartbeatWarning(cli),
  ]);
}
