import { CLOCK_SLACK, describeFault, FAR, isBehind } from '../../core/schedule/clock.ts';
import { DAY, toMs } from '../../core/time/instant.ts';
import { formatLocal } from '../../core/time/time.ts';
import { mapAgents } from '../../store/records/agents.ts';
import { readLastTick } from '../../store/records/heartbeat.ts';
import { readRoutines } from '../../store/records/routines.ts';
import type { Context } from '../operation.ts';
import { type Check, warn } from './check.ts';

const REPORTED_FOR = 7 * DAY;
const CHECK_IT = 'Check `date`, and that this machine sets its clock from the network.';

/** Silent while the clock has given no reason for doubt. */
export function checkClock({ project, config: { timeZone }, now }: Context): Check[] {
  const record = readLastTick(project);
  const marks = mapAgents(project, ({ slug }) => readRoutines(project, slug).map(({ mark }) => mark.at)).results.flat();
  const isHandled = record !== undefined && isBehind(record, now);
  const future =
    (record && toMs(record.at) > now + CLOCK_SLACK && record.at) ||
    (!isHandled && marks.find((at) => toMs(at) > now + FAR));
  if (future) {
    const message = `The clock is earlier than a time that aweek has stored, ${formatLocal(future, timeZone)}.`;
    return [warn('clock', message, `${CHECK_IT} If it is right, \`aweek heartbeat\` corrects what is stored.`)];
  }
  if (!record) return [];
  const { fault } = record;
  if (fault && now - toMs(fault.ahead || isHandled ? fault.to : fault.from) < REPORTED_FOR) {
    const { title, message } = describeFault(record, timeZone, now);
    return [warn('clock', `${title}. ${message}`, CHECK_IT)];
  }
  if (!record.doubted) return [];
  const [from, to] = [record.doubted.from, record.doubted.to].map((at) => formatLocal(at, timeZone));
  const message = `The clock jumped from ${from} to ${to}. Overdue work waits ten minutes, and pruning a day, in case it is wrong.`;
  return [warn('clock', message, `${CHECK_IT} If the machine was asleep, there is nothing to do.`)];
}
