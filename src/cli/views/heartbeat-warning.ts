import { heartbeatHealth } from '../../skills/heartbeat/health.ts';
import type { Session } from '../session.ts';
import { type Lines, yellow } from '../terminal.ts';
import { explanation } from './prose.ts';

/** For after a command that made work due: says so when nothing is there to start it. */
export function heartbeatWarning({ project, config }: Session): Lines {
  const health = heartbeatHealth({ project, config, now: Date.now() });
  return health.state === 'healthy' ? [] : explanation(health, '', yellow);
}
