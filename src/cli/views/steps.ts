// How the steps and warnings of an install or a removal are shown.
import { homedir } from 'node:os';
import type { Warning } from '../../service/job.ts';
import type { Step } from '../../service/steps.ts';
import { pad, table, wrap } from '../layout.ts';
import { dim, green, type Lines, safe, yellow } from '../terminal.ts';

function fromHome(path: string): string {
  return path.startsWith(`${homedir()}/`) ? `~${path.slice(homedir().length)}` : path;
}

export function stepLines(steps: readonly Step[]): Lines {
  const rows = steps.map(({ outcome, name, path = '' }) => [
    (outcome === 'skipped' ? dim : green)(pad(outcome, 7)),
    name,
    dim(safe(fromHome(path))),
  ]);
  return table([], rows, { keep: [0, 1, 2] });
}

export function warningLines(warnings: readonly Warning[]): Lines {
  return warnings.map(({ message, mend }) => [
    '',
    wrap(`Warning: ${safe(message)}`).map(yellow),
    wrap(safe(mend), '  '),
  ]);
}
