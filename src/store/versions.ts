import { codeOf } from '../core/errors.ts';
import { readConfigFile } from './config.ts';
import type { Files } from './files.ts';

/** A damaged or half-removed project passes. Another version's data is not this one's to touch. */
export function refuseOtherVersions(files: Files): void {
  try {
    readConfigFile(files);
  } catch (error) {
    if (['ELEGACY_DATA', 'ENEWER_FORMAT'].includes(codeOf(error) ?? '')) throw error;
  }
}
