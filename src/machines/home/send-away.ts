// One run on another machine, as home sees it: the same spec goes in, and the same events come out.
import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { AweekError, messageOf } from '../../core/errors.ts';
import type { Ending, Stop } from '../../core/outcome/ending.ts';
import { verdictOf } from '../../core/outcome/verdict.ts';
import { plural } from '../../core/text/text.ts';
import { SECOND } from '../../core/time/instant.ts';
import { validate } from '../../core/validate.ts';
import { randomSuffix } from '../../files/ids.ts';
import { keepAwake } from '../../process/keep-awake.ts';
import { brokenBy } from '../../run/run.ts';
import type { RunEvent, RunSpec, Supervisor } from '../../run/spec.ts';
import { onAbort } from '../../runners/cli.ts';
import { describeOutage } from '../../runners/outages.ts';
import { Database, explainFailure } from '../database.ts';
import { requireDatabaseUrl } from '../database-url.ts';
import { clearMessages, Line } from '../line.ts';
import { Call, Request, type Ticket } from '../protocol.ts';
import { Queue } from '../queue.ts';
import { Answerer, type AwayRun } from './answers.ts';
import { AwayBranch } from './branch.ts';
import { GrantedLease } from './lease.ts';
import { filesToSend, type Trip, writeOrder } from './order.ts';

/** For sending code and results, on top of the limits that the machine keeps to itself. */
const TRANSFER_SEC = 1800;
const STOP_GRACE_SEC = 60;
const OFFER_FOR_MS = 10 * SECOND;
const SHUTDOWN: Stop = { for: 'shutdown' };

/** As an outage, it has the task try its next machine, and this one again only on a later heartbeat. */
function notTaken({ trip, spec }: AwayRun, message: string): Ending {
  const headline = describeOutage(spec.runner, 'not-taken', trip.machine).reason;
  return { kind: 'outage', cause: 'not-taken', message, headline };
}

/** Never throws. Its last event comes once the machine has ended the run, or its lease has run out. */
export async function* sendAway(trip: Trip, spec: RunSpec, supervisor: Supervisor): AsyncGenerator<RunEvent> {
  const letSleep = keepAwake(spec.env);
  let ending: Ending;
  try {
    const branch = spec.worktree && (await AwayBranch.open(trip.repository, spec.worktree));
    if (branch) yield { type: 'start', start: branch.start, stale: branch.stale };
    const { files, left } = filesToSend(trip);
    if (left.length > 0)
      yield {
        type: 'note',
        text: `${plural(left.length, 'earlier deliverable')} did not fit in what is sent to ${trip.machine}, such as ${left[0]}.`,
      };
    const order = await writeOrder(trip, spec, { files: [...files.keys()], worktree: branch?.order });
    ending = yield* attend({ trip, spec, supervisor, order, files, branch });
    // Git cannot be asked at the project's old place.
    if (branch && supervisor.signal.reason?.for !== 'moved')
      yield* branch.close(verdictOf(ending, await supervisor.standing()));
  } catch (error) {
    ending = supervisor.signal.aborted ? { kind: 'stopped', by: supervisor.signal.reason } : brokenBy(error);
  } finally {
    letSleep();
  }
  yield { type: 'end', ending };
}

/** Puts the run in its machine's queue, and stays with it until it ends or is lost. */
async function* attend(away: AwayRun): AsyncGenerator<RunEvent, Ending> {
  const { trip, spec, supervisor } = away;
  const { machine, repository, task } = trip;
  const ticket: Ticket = { machine, projectId: repository.projectId, taskId: task.id, line: `aweek-${randomSuffix()}` };
  const database = new Database(requireDatabaseUrl(repository.env));
  const queue = new Queue(database, machine);
  const closer = new AbortController();
  setMaxListeners(0, closer.signal);
  const lineTo = (name: 'work' | 'lease'): Line =>
    new Line(database, ticket, { side: 'home', name, closed: closer.signal });
  const job = randomUUID();
  let isOffered = false;
  let answerer: Answerer | undefined;
  let stopListening = (): void => {};
  try {
    const [refusal] = await Promise.all([offer(queue, job, ticket), database.listen(ticket.line)]);
    if (refusal) return notTaken(away, refusal.message);
    isOffered = true;
    const { run, command } = spec.limitsSec;
    // A checkout and its setup may each take as long as the conversation.
    const lease = new GrantedLease(lineTo('lease'), 3 * run + 2 * command + TRANSFER_SEC);
    void lease.untilLost(() => queue.isAlive(job), closer.signal).then(() => closer.abort());
    stopListening = onAbort(supervisor.signal, () =>
      lease.hasBegun ? lease.stop(supervisor.signal.reason, command + STOP_GRACE_SEC) : closer.abort(),
    );
    const line = lineTo('work');
    answerer = new Answerer(away, line);
    const ending = yield* converse(away, { line, lease, answerer });
    if (ending) return ending;
    const estimate = answerer.unreported.estimate(spec.agent.model);
    if (estimate) yield estimate;
    if (supervisor.signal.aborted) return { kind: 'stopped', by: supervisor.signal.reason };
    if (!lease.hasBegun) return notTaken(away, 'It may have just gone offline.');
    return { kind: 'stopped', by: { for: 'machine', reason: `${machine} went offline while it ran.` } };
  } finally {
    stopListening();
    closer.abort();
    answerer?.close();
    if (isOffered)
      await queue
        .remove(job)
        .then(() => clearMessages(database, ticket))
        .catch(() => {});
    await queue.close();
    database.close();
  }
}

/** It tries for long enough to outlast a restart of the database, and gives why it failed if it did. */
async function offer(queue: Queue, job: string, ticket: Ticket): Promise<AweekError | undefined> {
  for (const until = performance.now() + OFFER_FOR_MS; ; await pause(SECOND)) {
    const failure = await queue.offer(job, ticket).then(() => undefined, explainFailure);
    if (!failure || performance.now() > until) return failure;
  }
}

/** Undefined if the line was closed before the machine had said how the run ended. */
async function* converse(
  { trip: { machine }, spec, supervisor }: AwayRun,
  { line, lease, answerer }: { line: Line; lease: GrantedLease; answerer: Answerer },
): AsyncGenerator<RunEvent, Ending | undefined> {
  const unreadable = (flaw: string): AweekError =>
    new AweekError(
      'EMACHINE',
      `${machine} sent something that aweek cannot read: ${flaw}`,
      'Check it with `aweek doctor`.',
    );
  let failure: Ending | undefined;
  for await (const message of line.received()) {
    let [id, reply]: [number | undefined, object] = [undefined, {}];
    try {
      const sent = validate(Request, message, unreadable);
      id = sent.id;
      const call = validate(Call, sent.request, unreadable);
      if (!lease.hasBegun) lease.begin();
      if (call.call === 'end') return failure ?? asEnded(call.ending);
      reply = { answer: yield* answerer.answer(call) };
    } catch (error) {
      // What cannot be recorded must not go on. The machine is still heard out, so that its run is known to have ended.
      if (!failure) lease.stop(SHUTDOWN, STOP_GRACE_SEC);
      failure ??= brokenBy(error);
      reply = { error: messageOf(error) };
    }
    if (id !== undefined) await line.send({ id, ...reply, stop: failure ? SHUTDOWN : supervisor.signal.reason });
  }
  return failure;

  function asEnded(ending: Ending): Ending {
    if (ending.kind === 'outage')
      return { ...ending, headline: describeOutage(spec.runner, ending.cause, machine).reason };
    return ending.kind === 'stopped' && supervisor.signal.aborted
      ? { kind: 'stopped', by: supervisor.signal.reason }
      : ending;
  }
}
