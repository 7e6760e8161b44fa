import type { ResultOf } from '../../skills/registry.ts';
import { table } from '../layout.ts';
import { dim, green, type Lines, yellow } from '../terminal.ts';
import { nearTime, nextStep, paragraph } from '../views/prose.ts';

export function machineLines({ machines, problem }: ResultOf<'machines', 'list'>, timeZone: string): Lines {
  const rows = machines.map(({ name, online, running, slots, maxAccess, seenAt, agents }) => [
    name,
    online ? green('online') : yellow(seenAt ? `last seen ${nearTime(seenAt, timeZone)}` : 'not seen'),
    online ? `${running} of ${slots}` : '',
    maxAccess ?? '',
    agents.join(', ') || dim('none'),
  ]);
  const reasons = problem ? [`${problem.reason} ${problem.mend}`] : machines.flatMap(({ reason }) => reason ?? []);
  return [
    table(['Machine', 'State', 'Runs', 'Ceiling', 'Agents'], rows, { keep: [0, 1, 2, 3] }),
    reasons.length > 0 && ['', reasons.map((reason) => paragraph(reason))],
    machines.length === 1 && !problem && ['', 'To add one, run this on it:', nextStep('aweek work --name NAME')],
  ];
}

export function connectedLines({ file, online }: ResultOf<'machines', 'connect'>): Lines {
  return [`The database answers. Its address is saved in ${file}`, `Online: ${online.join(', ') || 'no worker yet'}.`];
}
