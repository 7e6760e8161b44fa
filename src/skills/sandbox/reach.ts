// The patterns, hosts and folders in a change to an agent's settings, checked and put in the form that is stored.
import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { hostFrom } from '../../core/access/hosts.ts';
import { askPatternFrom, inOwnForm, patternFrom } from '../../core/access/patterns.ts';
import type { Agent } from '../../core/agent.ts';
import { invalidInput } from '../../core/errors.ts';
import { homeOf } from '../../files/home.ts';
import { exists } from '../../files/text-file.ts';
import { isWithin, locate } from '../../runners/policy/files.ts';
import type { Context } from '../operation.ts';

const LISTS = ['allow', 'deny', 'ask', 'hosts', 'readPaths'] as const;
type List = (typeof LISTS)[number];
type Lists = { [Name in List]?: string[] | null };

function readPathFrom(typed: string, { project, env }: Context): string {
  const path = resolve(locate(typed.trim(), project.dir, homeOf(env)));
  if (!exists(path)) throw invalidInput(`There is no folder ${path}.`, 'Name a folder that exists, with no wildcard.');
  const real = realpathSync.native(path);
  if (isWithin(real, realpathSync.native(homeOf(env))))
    throw invalidInput(`${real} holds your whole home folder, keys included.`, 'Name the one folder that it needs.');
  return real;
}

/** What is on a list already is not checked again, so that an old entry never stands in the way of a new one. */
export function checkedLists(changes: Lists, stored: Agent, context: Context): Lists {
  const readers: Record<List, (typed: string) => string> = {
    allow: patternFrom,
    deny: patternFrom,
    ask: askPatternFrom,
    hosts: hostFrom,
    readPaths: (typed) => readPathFrom(typed, context),
  };
  const checked = LISTS.map((name) => {
    const list = changes[name]?.map((typed) =>
      stored[name]?.includes(typed) ? inOwnForm(typed) : readers[name](typed),
    );
    // Of two `ask` patterns the later one counts, so a repeat keeps its later place.
    return [name, list?.filter((item, at) => list.lastIndexOf(item) === at) ?? changes[name]];
  });
  return Object.fromEntries(checked);
}
