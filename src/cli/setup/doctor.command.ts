import { examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

export function addDoctorCommand(program: Program): void {
  program
    .command('doctor')
    .description('Check the heartbeat, the logins and the data, and repair a moved project')
    .addHelpText('after', examples('aweek doctor', 'aweek doctor --json'))
    .action(
      withSession(async (cli) => {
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
