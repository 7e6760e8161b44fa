// The scheduler runs this all day, so a tick with nothing to say loads nothing that prints.
import { Option } from '@commander-js/extra-typings';
import type { Decision } from '../../core/schedule/decide.ts';
import type { Project } from '../../store/project.ts';
import { examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';
import type { Session } from '../session.ts';

const report = () => import('./report.ts');

const hasNews = ({ starts, changed }: Decision): boolean =>
  starts.length > 0 || changed.tasks.some(({ status }) => status === 'skipped');

/** For a heartbeat that lasts, during which the project may be renamed. It becomes the working folder. */
async function following(named: Session): Promise<{ cli: Session; project: Project }> {
  const { project } = named;
  const [{ exists }, { followProject }, { Session }] = await Promise.all([
    import('../../files/text-file.ts'),
    import('../../store/followed-project.ts'),
    import('../session.ts'),
  ]);
  if (!exists(project.dataDir)) return { cli: named, project };
  return { project: followProject(project.dir), cli: new Session({ ...named.options, projectDir: '.' }) };
}

async function waitUntilIdle(named: Session): Promise<void> {
  const [{ tick }, { showWork }] = await Promise.all([import('../../heartbeat/tick.ts'), report()]);
  const { cli, project } = await following(named);
  await showWork(cli, () => tick(project, process.env, true));
}

async function keepWatching(named: Session): Promise<void> {
  const { cli, project } = await following(named);
  const [{ watch }, { showTick, showFault, showWatching }, { keepRunning }] = await Promise.all([
    import('../../heartbeat/watch.ts'),
    report(),
    import('../restart.ts'),
  ]);
  let ticks = 0;
  const onTick = (decision: Decision): void => {
    if (ticks++ === 0) showWatching(cli);
    if (hasNews(decision)) showTick(cli, decision);
  };
  await keepRunning(async (signal) => {
    await watch(project, process.env, { signal, onTick, onFault: showFault });
    return { projectDir: project.dir };
  });
}

export function addHeartbeatCommand(program: Program): void {
  program
    .command('heartbeat')
    .helpGroup('Run:')
    .description('Start whatever is due')
    .addOption(new Option('--wait', 'return once nothing is running or ready').conflicts(['watch', 'dryRun']))
    .addOption(new Option('--watch', 'keep ticking in the foreground until stopped').conflicts('dryRun'))
    .option('--dry-run', 'show what a tick would do, and why')
    .addHelpText('after', examples('aweek heartbeat --wait', 'aweek heartbeat --watch', 'aweek heartbeat --dry-run'))
    .action(
      withSession(async (cli, options) => {
        cli.requireOwner('the heartbeat');
        if (options.dryRun) return (await report()).dryRun(cli);
        if (options.watch) return keepWatching(cli);
        if (options.wait) return waitUntilIdle(cli);
        const { tick } = await import('../../heartbeat/tick.ts');
        const decision = await tick(cli.project, process.env);
        if (process.stdout.isTTY || cli.options.json || (decision && hasNews(decision)))
          (await report()).showTick(cli, decision);
        if (decision) (await import('../../service/refresh-launcher.ts')).refreshLauncher(cli.project.dir);
      }),
    );
}
