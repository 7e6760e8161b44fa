// A starter's gate may need a program that this machine lacks, as the maintainer's needs `gh`.
import type { Warning } from '../../service/job.ts';
import { runTool } from '../../service/tool.ts';
import { readRoutine, readRoutines, saveRoutine } from '../../store/records/routines.ts';
import type { Context } from '../operation.ts';

/** Only the gate's first word is looked at, and only if it is a plain name. The shell also knows its own commands. */
async function missingProgram(gate: string | undefined, { env }: Context): Promise<string | undefined> {
  const name = /^\s*(\w[\w.-]*)(?:\s|$)/.exec(gate ?? '')?.[1];
  return name && !(await runTool('/bin/sh', ['-c', 'command -v "$0"', name], env)).ok ? name : undefined;
}

/** Pauses the agents' routines whose gates could only fail, and says so. */
export async function pauseWithoutProgram(agents: readonly string[], context: Context): Promise<Warning[]> {
  const { project } = context;
  const warnings: Warning[] = [];
  for (const { id, title, gate } of agents.flatMap((slug) => readRoutines(project, slug))) {
    const program = await missingProgram(gate, context);
    if (!program) continue;
    const reason = `Its gate needs \`${program}\`, which is not on PATH.`;
    project.transact((tx) => saveRoutine(tx, { ...readRoutine(tx, id), pause: { reason } }));
    const mend = `Install it, then run \`aweek routines resume ${id}\`.`;
    warnings.push({ message: `"${title}" is paused. ${reason}`, mend });
  }
  return warnings;
}
