// Whether the sandbox works here, found by running a command in it.
import { messageOf } from '../../core/errors.ts';
import type { Environment } from '../../files/environment.ts';
import { removeTree } from '../../files/folders.ts';
import { diagnose, type Trouble } from './diagnosis.ts';
import { launch } from './launch.ts';
import { makeSandboxFolder, Sandbox } from './sandbox.ts';
import { readReport } from './script.ts';
import { LayoutBuilder } from './system.ts';

const PROBE_MS = 30_000;

/** Undefined if the sandbox works. Otherwise the problem, and how to fix it on this system. */
export async function checkSandbox(env: Environment): Promise<Trouble | undefined> {
  let folder: string | undefined;
  let sandbox: Sandbox | undefined;
  try {
    folder = makeSandboxFolder();
    sandbox = await Sandbox.open({ folder, env, mark: folder, hosts: [] });
    const probe = await sandbox.prepare({ command: 'true', cwd: '/', env: {} }, new LayoutBuilder());
    const { output, report } = await launch(probe, undefined, PROBE_MS);
    return readReport(report).started ? undefined : diagnose(output, env);
  } catch (error) {
    return diagnose(messageOf(error), env);
  } finally {
    await sandbox?.close();
    if (folder) removeTree(folder);
  }
}
