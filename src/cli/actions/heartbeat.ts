import { refuseInsideRun } from '../../skills/registry.ts';
import type { Session } from '../session.ts';

export async function heartbeat(cli: Session, { wait, watch }: { wait?: boolean; watch?: boolean }): Promise<void> {
  refuseInsideRun(process.env, 'the heartbeat');
  if (!watch) await (await import('../../heartbeat/tick.ts')).tick(cli.project, process.env, wait);
  else {
    const watcher = { signal: new AbortController().signal, onTick: () => {}, onFault: console.error };
    await (await import('../../heartbeat/watch.ts')).watch(cli.project, process.env, watcher);
  }
}
