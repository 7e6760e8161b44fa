// `npm run bench -- [row…] [--dir DIR]`. docs/benchmarks.md gives the method.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Argument, Command } from 'commander';
import { pad } from '../src/cli/layout.ts';
import { messageOf } from '../src/core/errors.ts';
import { help, history, idle, idle1000, search, summary } from './bench/commands.ts';
import { api, bundle, transcript } from './bench/dashboard.ts';
import { cellsOf, HEADINGS, inMs } from './bench/figure.ts';
import { machines } from './bench/machines.ts';
import { bareNode, compare } from './bench/measure.ts';
import { minutely } from './bench/minutely.ts';
import { request, start } from './bench/requests.ts';
import { drain, flood, launch } from './bench/runs.ts';
import { sandbox } from './bench/sandbox.ts';

const ROWS = {
  help,
  idle,
  idle1000,
  history,
  summary,
  minutely,
  start,
  launch,
  drain,
  request,
  search,
  flood,
  api,
  transcript,
  bundle,
  sandbox,
  machines,
};
const NAMES = Object.keys(ROWS) as (keyof typeof ROWS)[];
const WIDTHS = [38, 18, 7, 16, 8, 18];

const command = new Command('npm run bench --')
  .addArgument(new Argument('[rows...]', 'left out, all').choices(NAMES))
  .option('--dir <dir>', 'keep the projects there, to measure them again or to profile them')
  .parse();
const { dir } = command.opts<{ dir?: string }>();
if (dir) mkdirSync(dir, { recursive: true });
const root = realpathSync(dir ?? mkdtempSync(join(tmpdir(), 'aweek-bench-')));

function printLine(cells: string[]): void {
  console.log(
    cells
      .map((cell, column) => pad(cell, WIDTHS[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

const [node] = await compare(bareNode({ dir: root, env: {} }));
console.log(
  `Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`,
);
console.log(`node -e 0 takes ${inMs(node.ms)}, ${inMs(node.cpuMs)} of CPU and ${node.peakMib.toFixed(0)} MiB\n`);
printLine(HEADINGS);
for (const name of NAMES.filter((each) => command.args.length === 0 || command.args.includes(each))) {
  try {
    for (const figure of await ROWS[name](root)) printLine(cellsOf(figure));
  } catch (error) {
    console.log(`${name} could not be measured: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
if (!dir) rmSync(root, { recursive: true, force: true, maxRetries: 5 });
