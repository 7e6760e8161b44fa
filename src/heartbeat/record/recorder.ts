// The one path of every run, be it a task, a planning run or a chat turn: start it, store each of its events, answer
// its questions, and stop it when it passes a limit. Only where things are written down differs.
import type { Flight, Grant } from '../../core/budget/reservations.ts';
import type { Usage } from '../../core/budget/usage.ts';
import type { Ending, Stop } from '../../core/outcome/ending.ts';
import type { Standing } from '../../core/outcome/standing.ts';
import type { CommandResult } from '../../process/command.ts';
import { brokenBy, run } from '../../run/run.ts';
import type { RunEvent, RunSpec, Supervisor, Toolbox } from '../../run/spec.ts';

/** Where one run is written down: under its agent for a task, and apart from every agent for Slack. */
export interface Ledger {
  /** Charges the run's new total, and says whether it has now passed a limit. */
  charge(total: readonly Usage[], ifCut?: readonly Usage[]): Promise<Stop | undefined>;
  /** Takes note of the steps in flight, and says how many of `wanted` further ones the limits have room for. */
  reserve(flight: Flight, wanted: number): Promise<Grant>;
  /** Stores any other event. */
  enter(event: RunEvent): Promise<void>;
  admit?(gate: CommandResult): Promise<{ data: string } | Ending>;
  standing?(): Standing;
}

/** Carries a run out, here or on another machine. */
export type Carrier = (spec: RunSpec, supervisor: Supervisor) => AsyncIterable<RunEvent>;

const NOTHING_ON_RECORD: Standing = { denials: [], awaited: [], hasCheck: false };

/** Never throws, and returns only once no process of the run is alive. Abort `stopper` with a `Stop` to end it. */
export async function recordRun(
  spec: RunSpec,
  ledger: Ledger,
  tools: Toolbox,
  stopper: AbortController,
  carry: Carrier = run,
): Promise<Ending> {
  let failure: Ending | undefined;
  /**
   * If recording fails, the run is stopped so that nothing is spent unrecorded. Its remaining events are still read.
   */
  async function recordOrStop(record: () => Promise<Stop | undefined>): Promise<void> {
    try {
      const stop = await record();
      if (stop) stopper.abort(stop);
    } catch (error) {
      failure ??= brokenBy(error);
      stopper.abort({ for: 'shutdown' } satisfies Stop);
    }
  }

  const events = carry(spec, {
    tools,
    admit: async (gate) => ledger.admit?.(gate) ?? { data: '' },
    standing: async () => ledger.standing?.() ?? NOTHING_ON_RECORD,
    async reserve(flight, wanted) {
      let grant: Grant = { granted: 0 };
      await recordOrStop(async () => {
        grant = await ledger.reserve(flight, wanted);
        return grant.stop;
      });
      return grant.granted;
    },
    signal: stopper.signal,
  });
  let ending: Ending = { kind: 'stopped' };
  for await (const event of events) {
    if (event.type === 'end') ending = event.ending;
    await recordOrStop(async () =>
      event.type === 'usage' ? ledger.charge(event.total, event.ifCut) : void (await ledger.enter(event)),
    );
  }
  return failure ?? ending;
}
