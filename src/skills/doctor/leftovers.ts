import { shellQuote } from '../../core/text/text.ts';
import { exists } from '../../files/text-file.ts';
import { COMMIT_LOG } from '../../store/commit.ts';
import type { Project } from '../../store/project.ts';
import { listTrash } from '../../store/trash.ts';
import { type Check, warn } from './check.ts';

/** What commits have left undone. Throws what keeps one from being finished, which stops every write. */
export function checkLeftovers(project: Project): Check[] {
  if (exists(project.path(COMMIT_LOG))) project.transact(() => {});
  return listTrash(project.dataDir).map((path) =>
    warn(
      'leftovers',
      `aweek has no more use for ${path}, but could not remove it.`,
      `Run \`sudo rm -rf ${shellQuote(path)}\`.`,
    ),
  );
}
