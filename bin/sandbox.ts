// Holds the sandbox library, and its proxy, for one sandbox.
import { serveLibrary } from '../src/process/sandbox/library.ts';

void serveLibrary(JSON.parse(process.argv[2] ?? '')).finally(() => process.exit());
