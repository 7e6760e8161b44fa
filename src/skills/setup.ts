import { Type } from '@sinclair/typebox';
import { RunnerName, Text } from '../core/fields.ts';
import { checkTimeZone } from '../core/time.ts';
import { isSetUp, writeConfig } from '../store/config.ts';
import { operation } from './operation.ts';

export const operations = {
  init: operation({
    summary: 'Sets a project up. It installs no heartbeat',
    effect: 'write',
    beforeSetup: true,
    input: { timeZone: Type.Optional(Text(64)), runner: Type.Optional(RunnerName) },
    handler({ timeZone, runner = 'opencode' }, context) {
      const zone = checkTimeZone(timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone);
      if (!isSetUp(context.project)) {
        context.project.create();
        context.project.transact((tx) => writeConfig(tx, { timeZone: zone, runner }));
      }
      return { projectDir: context.project.dir, timeZone: context.config.timeZone, runner: context.config.runner };
    },
  }),
};
