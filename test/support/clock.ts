import { join } from 'node:path';

/** The variables with which a Node process takes this moment for the instant. */
export function clockAt(instant: number): Record<string, string> {
  return {
    TEST_CLOCK_OFFSET_MS: String(instant - Date.now()),
    NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, 'moved-clock.cjs'))}`,
  };
}
