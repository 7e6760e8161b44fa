import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../../test/support/properties.ts';
import type { WeekFile } from './task.ts';
import { packWeek, unpackWeek } from './week-file.ts';

test('every task gets its own prompt, gate and check back from a stored week', () => {
  const task = fc.record(
    {
      id: fc.uuid(),
      routineId: fc.constantFrom('routine-1', 'routine-2'),
      prompt: fc.constantFrom('Write.', 'Edit.'),
      gate: fc.constantFrom('true', 'test -s todo'),
      verify: fc.constantFrom({ command: 'make' }, { files: ['a.md'] }, { files: ['b.md'] }),
    },
    { requiredKeys: ['id', 'prompt'] },
  );
  const holds = fc.property(fc.array(task), (tasks) => {
    const stored = JSON.parse(JSON.stringify(packWeek({ tasks } as WeekFile)));
    expect(unpackWeek(stored, Error)).toEqual({ tasks });
  });
  fc.assert(holds, seeded(100));
});
