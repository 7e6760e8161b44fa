import { formatSize } from '../../core/size.ts';
import { clip, oneLine, plural, shellQuote } from '../../core/text/text.ts';
import { formatLocal } from '../../core/time/time.ts';
import { systemZone } from '../../service/this-machine.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { table } from '../layout.ts';
import { dim, type Lines } from '../terminal.ts';
import { nextStep, paragraph } from '../views/prose.ts';
import { warningLines } from '../views/steps.ts';

const FEW = 8;

// The project's own zone may have vanished with its settings.
const when = (at: string): string => formatLocal(at, systemZone());

export function archiveLines({
  file,
  bytes,
  snapshot,
  secrets,
  omitted,
  warnings,
}: ResultOf<'backup', 'create'>): Lines {
  return [
    `Wrote ${file}`,
    `It holds ${plural(snapshot.agents.length, 'agent')}, in ${formatSize(bytes)}.`,
    secrets && 'It holds secrets too, unencrypted, so keep it private.',
    omitted.length > 0 &&
      paragraph(`Left out as secrets: ${clip(omitted.join(', '), 400)}. Add --secrets to include them.`),
    'To restore it, in the project on any machine:',
    nextStep(`aweek restore ${shellQuote(file)}`),
    warningLines(warnings),
  ];
}

export function snapshotLines({ snapshots, folder, bytes }: ResultOf<'backup', 'list'>): Lines {
  if (snapshots.length === 0)
    return ['There is no snapshot yet. The next heartbeat takes one.', nextStep('aweek backup')];
  const rows = snapshots.map(({ id, at, agents, kind, earlierProject }) => [
    id,
    when(at),
    plural(agents.length, 'agent'),
    dim([earlierProject && 'an earlier project', kind === 'replaced' && 'before a restore'].filter(Boolean).join(', ')),
  ]);
  return [table([], rows, { keep: [0, 1, 2] }), '', dim(`${formatSize(bytes)} in ${folder}`)];
}

export function restoredLines({ from, restored, files, replacedIn, warnings }: ResultOf<'backup', 'restore'>): Lines {
  if (restored === 0 && warnings.length === 0)
    return [
      `Nothing is missing from the backup of ${when(from.at)}.`,
      'To return to an earlier one, give its id.',
      nextStep('aweek backup list'),
    ];
  return [
    `Restored ${plural(restored, 'file')} from the backup of ${when(from.at)}.`,
    restored <= FEW
      ? files.map((path) => dim(`  ${oneLine(path)}`))
      : paragraph(`It has ${plural(from.agents.length, 'agent')}: ${clip(from.agents.join(', '), 300)}.`),
    replacedIn && `What it replaced is kept in the snapshot ${replacedIn}.`,
    warningLines(warnings),
  ].map((lines) => lines || undefined);
}
