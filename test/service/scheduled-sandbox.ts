import { join } from 'node:path';
import { processesNaming } from '../support/processes.ts';
import { eventually, type SandboxOptions, sandbox } from '../support/sandbox.ts';
import { standInSchedulers } from './schedulers.ts';

/** A sandbox whose schedulers are stand-ins, so that a heartbeat can be installed in it. */
export async function scheduledSandbox(options?: SandboxOptions) {
  const box = await sandbox(options);
  const tools = standInSchedulers(join(box.root, 'schedulers'));
  box.env.PATH = `${tools.bin}:${box.env.PATH}`;

  /** The command lines of the ticks and workers that run from the job's copies of aweek. */
  const jobProcesses = () =>
    processesNaming(`${box.home}/.local/share/aweek/`).filter((line) => !line.includes('/sleeper.js'));
  // Looked at twice, since `ps` can miss a process whose parent starts it and ends while the list is being read.
  const untilNone = (look: () => string[]) => eventually(() => look().length === 0 && look().length === 0);
  const ticksEnded = () =>
    untilNone(() => jobProcesses().filter((line) => /heartbeat\.sh|aweek\.js heartbeat/.test(line)));

  return {
    ...box,
    tools,
    jobProcesses,
    ticksEnded,
    jobIdle: () => untilNone(jobProcesses),
    /** The job does not get the shell's key, so its agent needs one. */
    giveKey: (slug: string) =>
      box.write(`.aweek/agents/${slug}/.env`, `ANTHROPIC_BASE_URL=${box.model.url}\nANTHROPIC_API_KEY=scripted-key\n`),
    /** Returns once the first tick has written all that it writes. */
    async firstTick() {
      await eventually(async () => (await box.aweek.summary.team()).heartbeat.lastTickAt);
      // Its lock is no sign of that: it takes its backup after letting go.
      await ticksEnded();
    },
  };
}
