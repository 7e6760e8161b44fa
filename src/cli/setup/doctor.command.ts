import { examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

export function addDoctorCommand(program: Program): void {
  program
    .command('doctor')
    .description('Check the heartbeat, the logins and the data')
    .addHelpText('after', examples('aweek doctor', 'aweek doctor --json'))
    .action(
      withSession(async (cli) => {
        const { doctorLines } = await import('./doctor-view.ts');
        const report = await cli.progress('Checking', () => cli.aweek.doctor.check());
        cli.show(report, doctorLines);
        if (!report.healthy) process.exitCode = 1;
      }),
    );
}
