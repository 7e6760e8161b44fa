// Installs what the tests, the demo and the benchmarks need, unless it is there already:
// the root package's dependencies, and the real agent CLIs that are pinned in test/hosts.
// `node scripts/install.mjs root` leaves out the CLIs.
import { join } from 'node:path';
import { installIfNeeded, root } from './dependencies.mjs';

installIfNeeded(root, ['ci', '--ignore-scripts']);
// These two packages put their binaries in place with install scripts.
if (process.argv[2] !== 'root') installIfNeeded(join(root, 'test/hosts'), ['install']);
