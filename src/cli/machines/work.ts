import { mkdirSync } from 'node:fs';
import { invalidInput } from '../../core/errors.ts';
import { Slug } from '../../core/fields.ts';
import { HOME } from '../../core/schedule/machines.ts';
import { plural } from '../../core/text/text.ts';
import { conforms } from '../../core/validate.ts';
import { connect } from '../../machines/connect.ts';
import { MAX_SLOTS } from '../../machines/presence.ts';
import { machineFolder } from '../../machines/worker/env-files.ts';
import { checkMachine, type Report, Worker } from '../../machines/worker/serve.ts';
import type { Settings } from '../../machines/worker/spec.ts';
import { installWorker, removeJob } from '../../service/install.ts';
import type { SchedulerName } from '../../service/installed.ts';
import { changed } from '../../service/steps.ts';
import { thisHost } from '../../service/this-machine.ts';
import { keepRunning } from '../restart.ts';
import type { Session } from '../session.ts';
import { print, safe } from '../terminal.ts';
import { stepLines, warningLines } from '../views/steps.ts';

interface WorkOptions extends Pick<Settings, 'name' | 'maxAccess'> {
  slots: string;
  install?: boolean;
  remove?: boolean;
  scheduler?: SchedulerName;
}

function settingsOf({ name, maxAccess, slots: typed, install, remove }: WorkOptions): Settings {
  if (name === HOME)
    throw invalidInput(`"${HOME}" always means a project's own machine.`, 'Choose another --name, such as "mac".');
  if (!conforms(Slug, name)) throw invalidInput(`--name must be ${Slug.expected}.`, 'Try "mac" or "builder-2".');
  const slots = /^\d+$/.test(typed.trim()) ? Number(typed) : 0;
  if (slots < 1 || slots > MAX_SLOTS)
    throw invalidInput(`--slots must be a whole number from 1 to ${MAX_SLOTS}.`, 'Leave it out for one.');
  if (install && remove) throw invalidInput('Both --install and --remove are given.', 'Give one of them.');
  return { name, maxAccess, slots, env: process.env, folder: machineFolder(process.env, name) };
}

function describe(report: Report, { name, slots, maxAccess }: Settings): string {
  switch (report.type) {
    case 'connected':
      return `${name} is online, and takes ${plural(slots, 'run')} at once with up to ${maxAccess} access.`;
    case 'disconnected':
      return `${report.reason} It keeps trying.`;
    case 'began':
      return `${report.taskId} began.`;
    case 'ended':
      return report.wasCutOff
        ? `${report.taskId} was stopped, because its project could not be reached.`
        : `${report.taskId} ended (${report.ending}).`;
  }
}

async function install(cli: Session, settings: Settings, scheduler: WorkOptions['scheduler']): Promise<void> {
  const { name, maxAccess, slots, folder, env } = settings;
  await checkMachine(settings);
  await cli.confirm(
    `From each login on, whoever can write to the database can run agents here, with up to ${maxAccess} access and on this machine's logins.`,
  );
  await connect(env);
  mkdirSync(`${folder}/.aweek`, { recursive: true, mode: 0o700 });
  const flags = ['--name', name, '--max-access', maxAccess, '--slots', String(slots)];
  const { warnings, ...report } = await cli.progress('Installing', () =>
    installWorker(folder, thisHost(env), { scheduler, flags }),
  );
  const here = warnings.map(({ message, mend }) => ({
    message,
    mend: mend.includes('.env') ? `Log the CLI in, or put what agents need in ${folder}/.env.` : mend,
  }));
  cli.show({ ...report, warnings: here }, (shown) => [
    stepLines(shown.steps),
    `The worker ${name} is installed in ${shown.scheduler}. Check it with \`aweek machines\` in the project.`,
    warningLines(shown.warnings),
  ]);
}

async function remove(cli: Session, { name, folder, env }: Settings): Promise<void> {
  await cli.confirm(`This stops the worker ${name} and removes it as a login service.`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const steps = await removeJob('work', folder, thisHost(env));
  cli.show({ steps }, (shown) => (changed(...steps) ? stepLines(shown.steps) : 'There was nothing to remove.'));
}

export async function work(cli: Session, options: WorkOptions): Promise<void> {
  const settings = settingsOf(options);
  if (options.install) return install(cli, settings, options.scheduler);
  if (options.remove) return remove(cli, settings);
  const say = (report: Report): void => {
    const at = new Date();
    print(
      cli.options.json
        ? JSON.stringify({ at, ...report })
        : `${at.toTimeString().slice(0, 8)} ${safe(describe(report, settings))}`,
    );
  };
  await keepRunning(async (signal) => {
    await Worker.serve(settings, signal, say);
    return { projectDir: settings.folder };
  });
}
