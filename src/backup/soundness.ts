import type { TSchema } from '@sinclair/typebox';
import { Agent } from '../core/agent.ts';
import { ConfigFile } from '../core/config.ts';
import { RunsFile } from '../core/outcome/run.ts';
import { StoredWeek } from '../core/task/week-file.ts';
import { conforms } from '../core/validate.ts';
import { decodeLines, decodeText } from '../files/text-file.ts';
import { parseIdentity } from '../subagents/identity.ts';
import { isIdentity, isVital } from './paths.ts';

const SCHEMAS: [RegExp, TSchema][] = [
  [/^\.aweek\/config\.json$/, ConfigFile],
  [/^\.aweek\/agents\/[^/]+\.json$/, Agent],
  [/\/runs\/[^/]+$/, RunsFile],
  [/\/weekly-plans\/[^/]+$/, StoredWeek],
];

/** Whether aweek could read these bytes as that file. Only vital files are judged. */
export function isSound(path: string, bytes: Buffer): boolean {
  if (!isVital(path)) return true;
  try {
    if (isIdentity(path)) return Boolean(parseIdentity(decodeLines(bytes, path), path));
    const value: unknown = JSON.parse(decodeText(bytes, path));
    const [, schema] = SCHEMAS.find(([kind]) => kind.test(path)) ?? [];
    return !schema || conforms(schema, value);
  } catch {
    return false;
  }
}
