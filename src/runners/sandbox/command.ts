// One command of the owner's that runs the agent's code, as a task's check does. No pattern lets it out.
import type { RunnerName } from '../../core/fields.ts';
import { type CommandRequest, type CommandResult, runProgram } from '../../process/command.ts';
import { scopeOf } from '../policy/files.ts';
import type { Bounds } from '../runner.ts';
import { Confinement, type Refusal } from './confinement.ts';
import type { Request } from './enclosure.ts';

export async function runConfined(
  runner: RunnerName,
  bounds: Bounds,
  request: Request & CommandRequest & { command: string },
): Promise<CommandResult & { refusals: Refusal[] }> {
  const confinement = await Confinement.open({ runner, request, scope: scopeOf(bounds, request, []) });
  try {
    const result = await runProgram([confinement.shell, '-c', request.command], request);
    return { ...result, refusals: confinement.takeRefusals() };
  } finally {
    await confinement.close();
  }
}
