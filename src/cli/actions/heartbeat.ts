// The scheduler runs this all day, so a tick with nothing to say loads nothing that prints.
import type { Decision } from '../../core/schedule/decide.ts';
import { refuseInsideRun } from '../../skills/registry.ts';
import type { Session } from '../session.ts';

type Report = typeof import('./heartbeat-report.ts');
const report = (): Promise<Report> => import('./heartbeat-report.ts');

const hasNews = ({ starts, changed }: Decision): boolean =>
  starts.length > 0 || changed.tasks.some(({ status }) => status === 'skipped');

async function keepWatching(cli: Session): Promise<void> {
  const [{ watch }, { showTick, showFault, showWatching }] = await Promise.all([
    import('../../heartbeat/watch.ts'),
    report(),
  ]);
  const stop = new AbortController();
  // As a container's first process it would otherwise ignore both.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
  let ticks = 0;
  const onTick = (decision: Decision): void => {
    if (ticks++ === 0) showWatching(cli);
    if (hasNews(decision)) showTick(cli, decision);
  };
  await watch(cli.project, process.env, { signal: stop.signal, onTick, onFault: showFault });
}

export async function heartbeat(
  cli: Session,
  options: { wait?: boolean; watch?: boolean; dryRun?: boolean },
): Promise<void> {
  refuseInsideRun(process.env, 'the heartbeat');
  if (options.dryRun) return (await report()).dryRun(cli);
  if (options.watch) return keepWatching(cli);
  const { tick } = await import('../../heartbeat/tick.ts');
  if (options.wait) return (await report()).showWork(cli, () => tick(cli.project, process.env, true));
  const decision = await tick(cli.project, process.env);
  if (process.stdout.isTTY || cli.options.json || (decision && hasNews(decision)))
    (await report()).showTick(cli, decision);
}
