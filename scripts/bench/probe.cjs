// Preloaded into every Node process of a probed command. Each notes what it used as it ends.
const { appendFileSync, readFileSync } = require('node:fs');
const { basename } = require('node:path');

process.on('exit', () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  // On Linux, maxRSS starts from the size of the parent that forked.
  const peakKib =
    process.platform === 'linux' ? /VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1] : maxRSS;
  const program = basename(process.argv[1] ?? 'node', '.js');
  const usage = { program, cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMib: peakKib / 1024 };
  appendFileSync(process.env.BENCH_USAGE_FILE, `${JSON.stringify(usage)}\n`);
});
