// A turn with the sandbox on: its CLI gets the sandbox's shell, and what that blocks joins the turn's events.
import { messageOf } from '../../core/errors.ts';
import type { RunnerName } from '../../core/fields.ts';
import type { Ending } from '../../core/outcome/ending.ts';
import { skillFolders } from '../claude/launch.ts';
import { unwrapCommand } from '../claude/shell.ts';
import { cliFolders } from '../opencode/surroundings.ts';
import { scopeOf } from '../policy/files.ts';
import type { Bounds, TurnEvent, TurnRequest } from '../runner.ts';
import { Confinement, type Unwrap } from './confinement.ts';

type Turn = AsyncGenerator<TurnEvent, Ending>;

const CLIS: Record<RunnerName, { folders(request: TurnRequest): string[]; unwrap?: Unwrap }> = {
  claude: { folders: skillFolders, unwrap: unwrapCommand },
  opencode: { folders: cliFolders },
};
const RUNS_COMMANDS = /^(bash|shell)$/i;

const fault = (message: string): Ending => ({ kind: 'fault', message, transient: false });

export async function* driveConfined(
  runner: RunnerName,
  request: TurnRequest,
  bounds: Bounds,
  drive: (request: TurnRequest) => Turn,
): Turn {
  const { folders, unwrap } = CLIS[runner];
  const scope = scopeOf(bounds, request, folders(request));
  const confinement = await Confinement.open({ runner, request, scope, unwrap }).catch(messageOf);
  if (typeof confinement === 'string')
    return fault(
      `The sandbox cannot start: ${confinement}. Set TMPDIR to a folder in which programs may be written and run.`,
    );

  const turn = drive({ ...request, confinement });
  const calls = new Map<string, { tool: string; command?: string }>();
  try {
    for (let next = await turn.next(); ; next = await turn.next()) {
      if (next.done) return next.value;
      const event = next.value;
      if (event.type === 'tool-call' && RUNS_COMMANDS.test(event.tool))
        calls.set(event.id, { tool: event.tool, command: (event.input as { command?: string } | null)?.command });
      const call = event.type === 'tool-result' && calls.get(event.id);
      if (call) {
        calls.delete(event.id);
        if (!event.isError && confinement.commands === 0)
          return fault(
            "The CLI ran a command without the sandbox's shell, so the run was stopped. Its managed settings may name another shell.",
          );
        for (const refusal of confinement.takeRefusals(calls.size > 0 ? call.command : undefined))
          yield { type: 'denial', tool: call.tool, callId: event.id, ...refusal };
      }
      yield event;
    }
  } finally {
    await turn.return({ kind: 'stopped' });
    await confinement.close();
  }
}
