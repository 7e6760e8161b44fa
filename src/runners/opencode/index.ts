// OpenCode, driven through a private server for each run. Its two major versions share little else.

import type { Ending } from '../../core/outcome/ending.ts';
import type { Environment } from '../../files/environment.ts';
import { runCli } from '../cli.ts';
import type { Login, Runner, TurnEvent, TurnRequest } from '../runner.ts';
import { flawOfVersion, inspectCli, majorOf } from '../version.ts';
import { opencode } from './description.ts';
import { rememberedVersion } from './version.ts';

export const openCodeRunner: Runner = { run: (request) => runCli('opencode', drive, request), checkLogin };

const isVersion2 = (version = ''): boolean => majorOf(version) >= 2;

async function* drive(program: string, request: TurnRequest): AsyncGenerator<TurnEvent, Ending> {
  const badModel = request.model && opencode.flawOfModel(request.model);
  if (badModel) return { kind: 'fault', message: badModel, transient: false };
  const version = await rememberedVersion(program, request);
  // A program that prints no version is started anyway, since its failure gives a better message.
  const unfit = version && flawOfVersion('opencode', version);
  if (unfit) return { kind: 'outage', cause: 'unsupported', message: unfit };
  const driver = await (isVersion2(version) ? import('./v2/drive.ts') : import('./v1/drive.ts'));
  return yield* driver.drive(program, request);
}

async function checkLogin(env: Environment, folder: string): Promise<Login> {
  const found = await inspectCli('opencode', env, folder);
  const nobody = { ...found, loggedIn: false, billed: 'nobody', reportsQuota: false };
  if (!found || found.unfit) return nobody;
  const { listCredentials } = await (isVersion2(found.version) ? import('./v2/login.ts') : import('./v1/login.ts'));
  const { paid, free } = await listCredentials(found.path, env, folder);
  if (paid.length > 0) return { ...nobody, loggedIn: true, billed: paid.join(', or ') };
  return free ? { ...nobody, loggedIn: true, billed: 'nobody, for free public models', onlyFree: true } : nobody;
}
