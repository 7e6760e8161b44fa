// The one path of every run, be it a task, a planning run or a chat turn: start it, store each of its events, answer
// its questions, and stop it when it passes a limit. Only where things are written down differs.
import type { Usage } from '../../core/budget/usage.ts';
import type { Ending, Stop } from '../../core/outcome/ending.ts';
import type { Standing } from '../../core/outcome/standing.ts';
import type { CommandResult } from '../../process/command.ts';
import { brokenBy, run } from '../../run/run.ts';
import type { RunEvent, RunSpec, Toolbox } from '../../run/spec.ts';

/** Where one run is written down: under its agent for a task, and apart from every agent for Slack. */
export interface Ledger {
  /** Charges the run's new total, and says whether it has now passed a limit. */
  charge(total: readonly Usage[], ifCut?: readonly Usage[]): Stop | undefined;
  /** Stores any other event. */
  enter(event: RunEvent): void;
  admit?(gate: CommandResult): { data: string } | Ending;
  standing?(): Standing;
}

const NOTHING_ON_RECORD: Standing = { denials: [], awaited: [], hasCheck: false };

/** Never throws, and returns only once no process of the run is alive. Abort `stopper` with a `Stop` to end it. */
export async function recordRun(
  spec: RunSpec,
  ledger: Ledger,
  tools: Toolbox,
  stopper: AbortController,
): Promise<Ending> {
  const events = run(spec, {
    tools,
    admit: async (gate) => ledger.admit?.(gate) ?? { data: '' },
    standing: async () => ledger.standing?.() ?? NOTHING_ON_RECORD,
    signal: stopper.signal,
  });
  let ending: Ending = { kind: 'stopped' };
  let failure: Ending | undefined;
  for await (const event of events) {
    if (event.type === 'end') ending = event.ending;
    try {
      const overLimit = event.type === 'usage' ? ledger.charge(event.total, event.ifCut) : ledger.enter(event);
      if (overLimit) stopper.abort(overLimit);
    } catch (error) {
      // What cannot be recorded must not be spent. The loop goes on to the end, when no process is left.
      failure ??= brokenBy(error);
      stopper.abort({ for: 'shutdown' } satisfies Stop);
    }
  }
  return failure ?? ending;
}
