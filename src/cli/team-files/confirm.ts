import { summaryOf } from '../../core/team/difference-text.ts';
import { consequenceOf, type Difference } from '../../skills/team/apply.ts';
import type { Session } from '../session.ts';
import { type Lines, print } from '../terminal.ts';
import { differenceLines } from './view.ts';

/** Shows the changes, and returns once the owner has agreed to them. */
export async function confirmDifference(cli: Session, difference: Difference, more: Lines = []): Promise<void> {
  if (!cli.options.json) print([differenceLines(difference), more]);
  await cli.confirm(cli.options.json ? consequenceOf(difference) : summaryOf(difference.changes));
}
