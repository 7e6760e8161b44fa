// Brings a project from an older format to this program's. Each step is one transaction that also raises
// `formatVersion`, so a kill at any point leaves a whole format, from which the next process carries on.
import { FORMAT_VERSION } from '../core/config.ts';
import { AweekError, describeError } from '../core/errors.ts';
import { removeTree } from '../files/folders.ts';
import { backUp } from './backups.ts';
import { storedFormat, writeFormat } from './config.ts';
import { Files, type Transaction } from './files.ts';
import { Project } from './project.ts';

export interface Migration {
  /** The format that it reads. It leaves the next one. */
  from: number;
  /** Writes only through `tx`, and never to deliverables. It brings its own schemas, since today's will change. */
  apply(tx: Transaction): void;
}

/** One for each format before FORMAT_VERSION. */
export const MIGRATIONS: Migration[] = [];

/** No step changes them, and an agent can make them too large or too strange to copy. */
const DELIVERABLES = /^agents\/[^/]+\/artifacts$/;

/**
 * Does nothing to a folder that needs no step, whatever else is wrong with it. Open the project only afterwards: one
 * that was opened earlier would not know of a commit that another process has half applied since.
 */
export function migrate(dir: string, steps: readonly Migration[] = MIGRATIONS): void {
  const stepFor = (files: Files): Migration | undefined => steps.find(({ from }) => from === storedFormat(files));
  const onDisk = new Files(dir);
  let backup: { path: string; format: number } | undefined;
  try {
    while (stepFor(onDisk)) {
      new Project(dir).transact((tx) => {
        // Another process may have taken the step while this one waited for the lock.
        const step = stepFor(tx);
        if (!step) return;
        step.apply(tx);
        writeFormat(tx, step.from + 1);
        // Nothing has reached the disk yet, so a step that throws costs no backup.
        backup ??= { path: backUp(tx, `format-${step.from}`, DELIVERABLES), format: step.from };
      });
    }
  } catch (error) {
    // Every tick tries again, and copies of unchanged data would fill the disk.
    if (backup && backup.format === storedFormat(new Project(dir))) removeTree(backup.path);
    const { code, message, hint } = describeError(error);
    throw new AweekError(code, `${onDisk.dataDir} could not be migrated to format ${FORMAT_VERSION}. ${message}`, hint);
  }
}
