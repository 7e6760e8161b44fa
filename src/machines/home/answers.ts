// Home's answer to each call of a machine. The recorder does all the writing, as it does for a run at home.

import { mkdtempSync, rmSync, type Stats, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AweekError } from '../../core/errors.ts';
import { asName } from '../../core/text/quote.ts';
import { statsOf } from '../../files/walk.ts';
import { writeBundle } from '../../git/bundles.ts';
import type { RunEvent, RunSpec, Supervisor } from '../../run/spec.ts';
import type { Line } from '../line.ts';
import { type Call, commitsIn, type Order, type SentEvent } from '../protocol.ts';
import { describeLimit, LIMITS, partsOf, Receiver, sendFile, withoutSecrets } from '../transfer.ts';
import type { AwayBranch } from './branch.ts';
import type { Trip } from './order.ts';
import { Unreported } from './unreported.ts';

const BUNDLE = 'bundle';

/** A run that is ready to be sent, with the files and the branch that go along. */
export interface AwayRun {
  trip: Trip;
  spec: RunSpec;
  supervisor: Supervisor;
  order: Order;
  files: ReadonlyMap<string, Stats>;
  branch?: AwayBranch;
}

export class Answerer {
  readonly unreported: Unreported;
  readonly #away: AwayRun;
  readonly #line: Line;
  readonly #scratch = mkdtempSync(join(tmpdir(), 'aweek-machine-'));
  readonly #deliverables: Receiver;
  readonly #change = new Receiver(this.#scratch, 'change', LIMITS.change);

  constructor(away: AwayRun, line: Line) {
    const { trip, order } = away;
    this.#away = away;
    this.#line = line;
    this.#deliverables = new Receiver(trip.dataDir, trip.ownFolder, LIMITS.deliverables);
    this.unreported = new Unreported(order.systemPrompt + order.script.opening);
  }

  async *answer(call: Exclude<Call, { call: 'end' }>): AsyncGenerator<RunEvent, unknown> {
    const { trip, supervisor, order, branch } = this.#away;
    switch (call.call) {
      case 'begin':
        return order;
      case 'code':
        return this.#sendCode(call.has);
      case 'files':
        return yield* this.#sendFiles(call.names);
      case 'event':
        return yield this.#asRunEvent(call.event);
      case 'admit':
        return trip.mask(await supervisor.admit(call.gate));
      case 'standing':
        return trip.mask(await supervisor.standing());
      case 'reserve': {
        const wanted = supervisor.signal.aborted ? 0 : call.wanted;
        const granted = (await supervisor.reserve?.(call.flight, wanted)) ?? wanted;
        this.unreported.allow(call.flight, granted);
        return granted;
      }
      case 'list-tools':
        return supervisor.tools.list();
      case 'call-tool':
        return trip.mask(await supervisor.tools.call(call.name, call.input));
      case 'deliver':
        return this.#deliverables.accept(call.piece);
      case 'withdraw':
        for (const name of call.names) this.#deliverables.withdraw(name);
        return undefined;
      case 'bundle':
        return this.#change.accept({ ...call.piece, name: BUNDLE });
      case 'commit': {
        const file = join(this.#scratch, 'change', BUNDLE);
        await branch?.land(call.head, statsOf(file) && file);
        return rmSync(file, { force: true });
      }
    }
  }

  close(): void {
    this.#deliverables.close();
    rmSync(this.#scratch, { recursive: true, force: true });
  }

  #asRunEvent(event: SentEvent): RunEvent {
    if (event.type === 'usage') this.unreported.follow(event);
    if (event.type === 'tool-call') return { ...event, input: event.input };
    // What it wrote in the project is in its change. Paths that the machine reported would be taken for paths at home.
    return event.type === 'work' ? { ...event, folder: this.#away.spec.projectDir, written: [] } : event;
  }

  async #sendCode(has: string[]): Promise<void> {
    const { trip, order } = this.#away;
    const file = join(this.#scratch, 'code');
    const repository = { ...trip.repository, deadlineSec: order.limitsSec.run };
    if (!order.code || !(await writeBundle(repository, file, commitsIn(order), has))) return;
    const stats = statSync(file);
    if (stats.size > LIMITS.code.bytes)
      throw new AweekError(
        'ETOO_LARGE',
        `The code that ${trip.machine} lacks is over the limit of ${describeLimit(LIMITS.code)}.`,
        'Run this agent at home.',
      );
    await sendFile({ name: BUNDLE }, partsOf(file, stats), (piece) => this.#line.send({ piece }));
    rmSync(file);
  }

  async *#sendFiles(names: string[]): AsyncGenerator<RunEvent> {
    const { trip, files } = this.#away;
    for (const name of new Set(names)) {
      const stats = files.get(name);
      if (!stats) continue;
      const bytes = withoutSecrets(Buffer.concat([...partsOf(join(trip.dataDir, name), stats)]), trip.secrets);
      const file = { name, isExecutable: (stats.mode & 0o100) !== 0 };
      if (bytes) await sendFile(file, [bytes], (piece) => this.#line.send({ piece }));
      else yield { type: 'note', text: `${asName(name)} holds a secret and is not text, so it was not sent.` };
    }
  }
}
