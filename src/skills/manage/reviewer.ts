import { invalidInput } from '../../core/errors.ts';
import type { Files } from '../../store/files.ts';
import { readAgent } from '../../store/records/agents.ts';

/** Refuses a reviewer for the work of `author` that is not on the team, or is the author. */
export function checkReviewer(files: Files, author: string, reviewer: string | null | undefined): void {
  if (!reviewer) return;
  if (reviewer === author)
    throw invalidInput(`${author} cannot review its own work.`, 'Name another agent: see `aweek summary`.');
  readAgent(files, reviewer);
}
