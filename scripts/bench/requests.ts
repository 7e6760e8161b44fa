// What a run costs before it has done anything: its first request, on each real CLI.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { firstRequestSizes } from '../../test/support/first-request.ts';
import { ALL_CLIS } from '../../test/support/hosts.ts';
import type { Figure, Row } from './figure.ts';

const inKb = (bytes: number): string => (bytes / 1000).toFixed(1);

export const request: Row = async (root) => {
  const figures: Figure[] = [];
  for (const cli of ALL_CLIS) {
    for (const largeServer of [false, true]) {
      const { plain, ...levels } = await firstRequestSizes(cli, mkdtempSync(join(root, 'request-')), { largeServer });
      for (const [level, size] of Object.entries(levels)) {
        figures.push({
          work: `Request, ${cli}, ${level}${largeServer ? ', 60 tools' : ''}`,
          measured: `${inKb(size)} of ${inKb(plain)} kB`,
          target: ['the plain CLI', size <= plain],
        });
      }
    }
  }
  return figures;
};
