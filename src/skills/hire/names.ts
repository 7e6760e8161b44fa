// The names by which the owner can ask for a subagent.
import { slugFrom } from '../../core/agent.ts';
import { invalidInput } from '../../core/errors.ts';
import type { IdentityFile } from '../../subagents/identity-file.ts';

type Named = Pick<IdentityFile, 'slug' | 'plugin'> & { hiredAs?: string };

/** A plugin's agent also goes by `plugin:agent`, as its host calls it, and by its own name alone. */
export function goesBy({ slug, plugin, hiredAs }: Named): string[] {
  const others = plugin ? [`${plugin.name}:${plugin.agent}`, plugin.agent].map(slugFrom) : [];
  return [slug, ...others, ...(hiredAs ? [hiredAs] : [])];
}

/** What was typed, unless that is another name for exactly one subagent. */
export function slugMeant(typed: string, subagents: readonly Named[]): string {
  const slugs = subagents.filter((each) => goesBy(each).includes(typed)).map(({ slug }) => slug);
  if (slugs.includes(typed)) return typed;
  if (slugs.length > 1)
    throw invalidInput(`Several plugins have an agent "${typed}".`, `Hire one of ${slugs.join(', ')}.`);
  return slugs[0] ?? typed;
}
