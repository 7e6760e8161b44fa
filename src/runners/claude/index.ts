// Claude Code, driven through `claude -p` with stream-json both ways. docs/runners.md says why.

import type { Ending } from '../../core/outcome/ending.ts';
import { type AwakeTimer, awakeTimer } from '../../process/awake-timer.ts';
import { spawnGuarded } from '../../process/guarded.ts';
import { capture, printedLines } from '../../process/output.ts';
import { MAX_STDERR_BYTES, onAbort, runCli, STOP_GRACE_MS, unexplainedExit } from '../cli.ts';
import type { Runner, TurnEvent, TurnRequest } from '../runner.ts';
import { whatToInstall } from '../version.ts';
import { argumentsFor, environmentFor } from './launch.ts';
import { checkLogin } from './login.ts';
import { Turn } from './turn.ts';

/** How long the CLI may take to exit after its verdict, which is when it runs the owner's closing hooks. */
const EXIT_GRACE_MS = 10_000;

export const claudeRunner: Runner = {
  run: (request) => runCli('claude', drive, request),
  checkLogin,
};

async function* drive(program: string, request: TurnRequest): AsyncGenerator<TurnEvent, Ending> {
  const cli = await spawnGuarded([program, ...argumentsFor(request)], { ...request, env: environmentFor(request) });
  const stdout = printedLines(cli.child);
  const stderr = capture(cli.child.stderr, MAX_STDERR_BYTES);
  const turn = new Turn(cli.child.stdin, request);

  let deadline: AwakeTimer | undefined;
  /** SIGINT is the one signal after which the CLI still reports its usage. */
  const interrupt = (): void => {
    if (deadline) return;
    cli.noteDescendants();
    cli.child.kill('SIGINT');
    deadline = awakeTimer(STOP_GRACE_MS, () => void cli.end());
  };
  const stopListening = onAbort(request.signal, interrupt);
  try {
    if (cli.identity) yield { type: 'process', process: cli.identity };
    for await (const line of stdout) {
      yield* turn.read(line);
      if (turn.givenUp) interrupt();
      if (!turn.verdict) continue;
      cli.child.stdin.end();
      deadline ??= awakeTimer(EXIT_GRACE_MS, () => void cli.end());
    }
    const exit = await cli.ended;
    const stopped = request.signal.aborted;
    yield* turn.lastUsage();
    if (turn.givenUp) return turn.givenUp;
    if (stopped && turn.verdict?.kind !== 'finished') return { kind: 'stopped' };
    if (turn.verdict) return turn.verdict;
    const { text } = stderr();
    if (request.bounds === 'bypass' && text.includes('--dangerously-skip-permissions')) {
      return { kind: 'bypass-refused', message: text.trim() };
    }
    if (/unknown option|invalid\. Allowed choices/i.test(text)) {
      const message = `It does not take aweek's options (${text.trim()}). ${whatToInstall('claude')}`;
      return { kind: 'outage', cause: 'unsupported', message };
    }
    return unexplainedExit('claude', exit, text);
  } finally {
    stopListening();
    deadline?.cancel();
    await cli.end();
  }
}
