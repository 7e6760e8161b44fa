// An upgrade takes away the code that a long-running command has yet to load, so the command starts itself again.
// Node 20 cannot replace a process. The first one stays as the parent of each later one, so its pid still stops them.
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { promisify } from 'node:util';
import { AweekError } from '../core/errors.ts';
import { packageRoot } from '../process/installation.ts';
import { findOnPath } from '../process/path.ts';
import { currentCopy } from '../service/places.ts';
import { crossing } from './crossing.ts';
import { warn } from './terminal.ts';

/** What one process leaves to the next. An older version may be the one that passes it on, so only add to it. */
export interface Handover {
  projectDir: string;
  port?: number;
  token?: string;
}

const HANDOVER_VARIABLE = 'AWEEK_HANDOVER';
const POLL_MS = 1000;
const PROBE_TIMEOUT_MS = 30_000;

/** A login service runs from one of aweek's own copies, which an upgrade leaves in place. */
const IS_COPY = dirname(packageRoot).endsWith('/aweek/copies');

/** How this command was named. Its links are not followed, since an upgrade may point them elsewhere. */
const entry = (): string => (IS_COPY ? join(currentCopy(process.env), 'dist/bin/aweek.js') : (process.argv[1] ?? ''));

/** Changes with each install. Undefined in the middle of one. */
function installStamp(): string | undefined {
  try {
    const script = realpathSync(entry());
    const parts = [script, join(dirname(script), '../chunks'), join(dirname(script), '../../package.json')];
    return [script, ...parts.map((path) => statSync(path).ctimeMs)].join(' ');
  } catch {
    return undefined;
  }
}

function commandLine(): [node: string, script: string] {
  const node = existsSync(process.execPath) ? process.execPath : (findOnPath('node', process.env) ?? 'node');
  // A copy is kept for as long as a command line names it.
  return [node, IS_COPY ? realpathSync(entry()) : entry()];
}

async function starts(signal: AbortSignal): Promise<boolean> {
  try {
    const [node, script] = commandLine();
    await promisify(execFile)(node, [script, '--version'], { signal, timeout: PROBE_TIMEOUT_MS });
    return true;
  } catch {
    return false;
  }
}

/** True once an install other than `stamp` has come to rest and starts. False if the signal comes first. */
async function untilUpgraded(stamp: string | undefined, signal: AbortSignal): Promise<boolean> {
  for (let last = stamp; !signal.aborted; await pause(POLL_MS, undefined, { signal }).catch(() => {})) {
    const now = installStamp();
    if (now && now !== stamp && now === last && (await starts(signal))) return true;
    last = now;
  }
  return false;
}

/** Runs the installed version, and the one after it, until one ends for good. */
async function supervise(first: Handover, stop: AbortSignal): Promise<void> {
  let child: ChildProcess | undefined;
  stop.addEventListener('abort', () => child?.kill('SIGTERM'));
  for (let handover = first; !stop.aborted; ) {
    const [[node, script], stamp, given] = [commandLine(), installStamp(), handover];
    child = spawn(node, [script, ...process.argv.slice(2), '--project-dir', handover.projectDir], {
      env: { ...process.env, [HANDOVER_VARIABLE]: JSON.stringify(handover) },
      stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    });
    child.on('message', (next) => {
      handover = next as Handover;
    });
    const [[code]] = await Promise.all([once(child, 'exit'), once(child, 'disconnect')]);
    if (handover !== given || stop.aborted) continue;
    // It may have been started from an install that was still being written.
    if (code !== 0 && installStamp() !== stamp && (await untilUpgraded(stamp, stop))) continue;
    process.exitCode = code ?? 1;
    return;
  }
}

/** Undefined unless this process is a restart. It leaves the environment, which runs inherit. */
function takeHandover(): Handover | undefined {
  const text = process.env[HANDOVER_VARIABLE];
  delete process.env[HANDOVER_VARIABLE];
  return text && process.send ? (JSON.parse(text) as Handover) : undefined;
}

/**
 * Runs `work` until Ctrl-C or SIGTERM, and again from the new version after each upgrade. When its signal comes, `work`
 * lets go of its locks and ports, and returns what its successor needs.
 */
export async function keepRunning(work: (signal: AbortSignal, from?: Handover) => Promise<Handover>): Promise<void> {
  const [stop, ended] = [new AbortController(), new AbortController()];
  const onStop = (): void => {
    stop.abort();
    ended.abort();
  };
  // As a container's first process it would otherwise ignore both. A second Ctrl-C ends it at once.
  process.once('SIGINT', onStop).on('SIGTERM', onStop);
  const from = takeHandover();
  if (from) {
    process.once('disconnect', onStop).channel?.unref();
    if (!process.connected) return;
  }
  const upgraded = untilUpgraded(installStamp(), ended.signal).finally(() => ended.abort());
  const handover = await work(ended.signal, from).finally(() => ended.abort());
  if (!(await upgraded) || stop.signal.aborted) return;
  if (crossing.laptop)
    throw new AweekError('ELINK_VERSION', 'aweek was upgraded on the server.', 'Upgrade it here too, and start again.');
  warn('aweek was upgraded, so it is restarting.');
  if (from) await new Promise((resolve) => process.send?.(handover, resolve));
  else await supervise(handover, stop.signal);
}
