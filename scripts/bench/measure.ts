import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ownProgram } from '../../src/process/installation.ts';

/** Where a command runs. */
export interface Place {
  dir: string;
  env: Record<string, string>;
}

/** Arguments for Node. */
export type Command = [place: Place, args: string[]];

export interface ProcessUsage {
  program: string;
  cpuMs: number;
  peakMib: number;
}

export interface Cost {
  ms: number;
  /** Of all its Node processes together. */
  cpuMs: number;
  /** Of the largest of them. */
  peakMib: number;
  processes: number;
}

const TIMED_ROUNDS = 11;
const PROBED_ROUNDS = 5;

export const aweek = (place: Place, ...args: string[]): Command => [place, [ownProgram('aweek')[1], ...args]];

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;
}

export const median = (values: readonly number[]): number => percentile(values, 0.5);

export async function elapsed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Its stdout. A command that fails has no figure, so this rejects. */
export async function run([{ dir, env }, args]: Command): Promise<string> {
  return (await promisify(execFile)(process.execPath, args, { cwd: dir, env, maxBuffer: 2 ** 28 })).stdout;
}

/** The same place, with every Node process reporting what it used. */
export function withProbe({ dir, env }: Place): Place & { usage(): ProcessUsage[] } {
  const file = join(dir, 'usage.jsonl');
  writeFileSync(file, '');
  const NODE_OPTIONS = `${env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(join(import.meta.dirname, 'probe.cjs'))}`;
  const usage = (): ProcessUsage[] => (readFileSync(file, 'utf8').match(/.+/g) ?? []).map((line) => JSON.parse(line));
  return { dir, env: { ...env, NODE_OPTIONS, BENCH_USAGE_FILE: file }, usage };
}

export function totalOf(usage: readonly ProcessUsage[]): Omit<Cost, 'ms'> {
  const cpuMs = usage.reduce((sum, each) => sum + each.cpuMs, 0);
  return { cpuMs, peakMib: Math.max(...usage.map(({ peakMib }) => peakMib)), processes: usage.length };
}

/** One run under the probe. */
export async function probe([place, args]: Command): Promise<{ ms: number; usage: ProcessUsage[] }> {
  const probed = withProbe(place);
  return { ms: await elapsed(() => run([probed, args])), usage: probed.usage() };
}

/** Median costs after a warm-up. The commands take turns, so that a change in the machine's load falls on them all. */
export async function compare<const Commands extends Command[]>(
  ...commands: Commands
): Promise<{ [Index in keyof Commands]: Cost }> {
  const samples = commands.map((command) => ({ command, times: [] as number[], totals: [] as Omit<Cost, 'ms'>[] }));
  for (const command of commands) await run(command);
  for (let round = 0; round < TIMED_ROUNDS; round++)
    for (const { command, times } of samples) times.push(await elapsed(() => run(command)));
  // The probe itself takes a moment to load, so it stays out of the timed rounds.
  for (let round = 0; round < PROBED_ROUNDS; round++)
    for (const { command, totals } of samples) totals.push(totalOf((await probe(command)).usage));
  return samples.map(({ times, totals }) => ({
    ms: median(times),
    cpuMs: median(totals.map(({ cpuMs }) => cpuMs)),
    peakMib: Math.max(...totals.map(({ peakMib }) => peakMib)),
    processes: Math.max(...totals.map(({ processes }) => processes)),
  })) as { [Index in keyof Commands]: Cost };
}

export const bareNode = (place: Place): Command => [place, ['-e', '0']];
