// What ties the project to the team files that it was exported to, or applied from.
import { type Static, Type } from '@sinclair/typebox';
import { Slug } from '../../core/fields.ts';
import { digest } from '../../files/ids.ts';
import type { Files, Transaction } from '../files.ts';

const PATH = 'team-files.json';
const VERSIONS_KEPT = 10_000;

const TeamFiles = Type.Object({
  /** Each routine's file name, by its id, so that a new title does not make a new routine. */
  names: Type.Record(Type.String(), Slug),
  /** The versions of files that were exported or applied. An export may replace those without asking. */
  seen: Type.Array(Type.String()),
});
type TeamFiles = Static<typeof TeamFiles>;

export const versionOf = (path: string, text: string): string => digest(`${path}\0${text}`);

/** A damaged record costs little: routines are then known by their titles. */
export function readTeamFiles(files: Files): TeamFiles {
  return files.readUnlessDamaged(PATH, TeamFiles) ?? { names: {}, seen: [] };
}

export function noteTeamFiles(tx: Transaction, names: TeamFiles['names'], texts: ReadonlyMap<string, string>): void {
  const stored = readTeamFiles(tx);
  const versions = [...texts].map(([path, text]) => versionOf(path, text));
  const seen = [...new Set([...stored.seen, ...versions])].slice(-VERSIONS_KEPT);
  tx.write(PATH, TeamFiles, { names: { ...stored.names, ...names }, seen });
}
