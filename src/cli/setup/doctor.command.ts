import { examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';
import type { Session } from '../session.ts';

async function printReport(cli: Session): Promise<void> {
  const [{ gatherReport }, { reportLines }] = await Promise.all([
    import('./doctor-report.ts'),
    import('./doctor-report-view.ts'),
  ]);
  cli.show(await cli.progress('Checking', () => gatherReport(cli)), reportLines);
}

export function addDoctorCommand(program: Program): void {
  program
    .command('doctor')
    .description('Check the heartbeat, the logins and the data, and repair a moved project')
    .option('--report', 'print a summary for a bug report, with nothing private in it, and repair nothing')
    .addHelpText('after', examples('aweek doctor', 'aweek doctor --json', 'aweek doctor --report'))
    .action(
      withSession(async (cli, options) => {
        if (options.report) return printReport(cli);
        const { doctorLines } = await import('./doctor-view.ts');
        const report = await cli.progress('Checking', async () => {
          const found = await cli.aweek.doctor.check();
          if (!found.needsRepair || process.env.AWEEK_READ_ONLY) return { ...found, repairs: [] };
          const { repairs } = await cli.aweek.doctor.repair();
          return { ...(await cli.aweek.doctor.check()), repairs };
        });
        cli.show(report, doctorLines);
        if (!report.healthy) process.exitCode = 1;
      }),
    );
}
