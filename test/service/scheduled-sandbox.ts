import { join } from 'node:path';
import { waitForLock } from '../../src/store/locks.ts';
import { eventually, type SandboxOptions, sandbox } from '../support/sandbox.ts';
import { standInSchedulers } from './schedulers.ts';

/** A sandbox whose schedulers are stand-ins, so that a heartbeat can be installed in it. */
export async function scheduledSandbox(options?: SandboxOptions) {
  const box = await sandbox(options);
  const tools = standInSchedulers(join(box.root, 'schedulers'));
  box.env.PATH = `${tools.bin}:${box.env.PATH}`;
  return {
    ...box,
    tools,
    /** The job does not get the shell's key, so its agent needs one. */
    giveKey: (slug: string) =>
      box.write(`.aweek/agents/${slug}/.env`, `ANTHROPIC_BASE_URL=${box.model.url}\nANTHROPIC_API_KEY=scripted-key\n`),
    /** Returns once the first tick has written all that it writes. */
    async firstTick() {
      await eventually(async () => (await box.aweek.summary.team()).heartbeat.lastTickAt);
      (await waitForLock(box.path('.aweek/.locks/heartbeat.lock'))).release();
    },
  };
}
