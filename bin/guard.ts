// Ends a run's processes after the process that metered them has died. See src/runners/guarded.ts.
import { endProcesses } from '../src/runners/processes.ts';

const [mark, pid, started] = process.argv.slice(2);
if (mark) void endProcesses({ mark, root: pid && started ? { pid: Number(pid), started } : undefined });
