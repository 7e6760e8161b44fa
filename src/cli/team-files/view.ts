import { changeLines, speltOut } from '../../core/team/difference-text.ts';
import { oneLine, plural } from '../../core/text/text.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { bold, dim, green, type Lines, type Paint, red, yellow } from '../terminal.ts';
import { paragraph } from '../views/prose.ts';

type Difference = ResultOf<'team', 'diff'>;

const PAINTS: Record<string, Paint> = { '+': green, '-': red, '!': yellow };

/** Takes the text as it is, since a copy that was made safe would have lost its control characters. No line is cut. */
export function differenceLines({ changes, notes }: Difference): Lines {
  return [
    changes
      .map(changeLines)
      .map(([heading = '', ...lines]) => [
        bold(heading),
        lines.map((line) => (PAINTS[line[2] ?? ''] ?? dim)(line)),
        '',
      ]),
    notes.map((note) => paragraph(oneLine(speltOut(note)), '', yellow)),
  ];
}

export function keptLines({ kept: { agents, routines } }: Difference): Lines {
  const kept = (what: string, names: string[], how: string): Lines =>
    names.length > 0 ? paragraph(`${what} that the files lack stay as they are: ${names.join(', ')}. ${how}`) : [];
  return [
    kept('Agents', agents, 'To remove one, use `aweek delete`.'),
    kept('Routines', routines, 'To remove them, add --prune.'),
  ];
}

export function exportedLines({
  folder,
  agents,
  routines,
  written,
  removed,
  notes,
}: ResultOf<'team', 'export'>): Lines {
  return [
    `Exported ${plural(agents, 'agent')} and ${plural(routines, 'routine')} to ${folder}.`,
    written.map((path) => dim(`  wrote    ${path}`)),
    removed.map((path) => dim(`  removed  ${path}`)),
    written.length + removed.length === 0 && dim('No file changed.'),
    notes.map((note) => paragraph(note, '', yellow)),
  ];
}
