import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { firstRequestSizes } from './support/first-request.ts';
import { REAL_HOSTS } from './support/hosts.ts';

test.each(REAL_HOSTS)(
  "on %s, with a large MCP server, a run's first request is no larger than the plain CLI's",
  async (cli) => {
    const root = realpathSync(mkdtempSync(join(tmpdir(), 'aweek-request-')));
    onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
    const { plain, edit, granted, shell } = await firstRequestSizes(cli, root, { largeServer: true });
    expect(Math.max(edit, granted, shell)).toBeLessThanOrEqual(plain);
  },
);
