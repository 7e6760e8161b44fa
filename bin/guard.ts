// Ends a run's processes after the process that metered them has died. See src/process/guarded.ts.
import { endProcesses } from '../src/process/processes.ts';

const [mark, pid, started, groups = ''] = process.argv.slice(2);
const root = pid && started ? { pid: Number(pid), started } : undefined;
if (mark) void endProcesses({ mark, root, groups: groups.split(',').map(Number).filter(Boolean) });
