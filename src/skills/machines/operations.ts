import { Type } from '@sinclair/typebox';
import { Text } from '../../core/fields.ts';
import { URL_VARIABLE } from '../../machines/database-url.ts';
import { operation } from '../operation.ts';
import { listMachines } from './list.ts';

export const operations = {
  list: operation({
    summary: 'Lists the machines that can run agents, with their load and why any cannot take work',
    effect: 'read',
    input: {},
    handler: (_, context) => listMachines(context),
  }),

  connect: operation({
    summary: "Tries the database's address, and saves it in this user's private file for the heartbeat and workers",
    effect: 'write',
    beforeSetup: true,
    input: { url: Type.Optional(Text(4096, `A postgres:// address; unset, the one in ${URL_VARIABLE}`)) },
    handler: async ({ url }, { env }) => (await import('../../machines/connect.ts')).connect(env, url),
  }),
};
