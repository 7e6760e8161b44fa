// Two formats that never existed, -1 and 0, which end in the real format 1. Neither step can be taken twice unnoticed.
import { Type } from '@sinclair/typebox';
import type { Migration } from '../../src/store/migrations.ts';

const OldConfig = Type.Object({ zone: Type.String() });

export const STEPS: Migration[] = [
  {
    from: -1,
    apply(tx) {
      const { zone, ...rest } = tx.read('config.json', OldConfig);
      tx.writeText('config.json', JSON.stringify({ ...rest, timeZone: zone }));
      tx.writeText('steps.txt', `${tx.readText('steps.txt')} first`);
    },
  },
  {
    from: 0,
    apply(tx) {
      for (const slug of tx.list('staff', '.json')) {
        tx.writeText(`agents/${slug}.json`, tx.readText(`staff/${slug}.json`));
        tx.remove(`staff/${slug}.json`);
      }
      tx.writeText('steps.txt', `${tx.readText('steps.txt')} second`);
    },
  },
];
