// What a run costs before it has done anything: its first request, on each real CLI.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { besidePlainCli, firstRequestSizes, TASK } from '../../test/support/first-request.ts';
import { ALL_CLIS } from '../../test/support/hosts.ts';
import { type Figure, inMs, type Row } from './figure.ts';
import { median } from './measure.ts';

const ROUNDS = 7;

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

export const start: Row = async (root) => {
  const figures: Figure[] = [];
  for (const cli of ALL_CLIS) {
    const { model, aweek, hireWriter, ofPlainCli, ofAweek } = await besidePlainCli(
      cli,
      mkdtempSync(join(root, 'start-')),
    );
    const rounds: { plain: number; due: number }[] = [];
    try {
      await hireWriter();
      await aweek.config.edit({ key: 'planningTime', value: 'off', confirmed: true });
      for (let round = 0; round <= ROUNDS; round++) {
        await aweek['delegate-task'].send({ to: 'writer', prompt: TASK });
        rounds.push({ plain: (await ofPlainCli()).ms, due: (await ofAweek('heartbeat', '--wait')).ms });
      }
    } finally {
      await model.close();
    }
    // The first round fills the CLI's caches.
    const [plain, due] = [
      median(rounds.slice(1).map((each) => each.plain)),
      median(rounds.slice(1).map((each) => each.due)),
    ];
    figures.push({
      work: `Due task to first request, ${cli}`,
      measured: `${(due / plain).toFixed(2)}x of ${inMs(plain)}`,
      target: ['1.5x the plain CLI', due <= 1.5 * plain],
    });
  }
  return figures;
};
