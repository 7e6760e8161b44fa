import type { Agent } from '../../core/agent.ts';
import { invalidInput } from '../../core/errors.ts';
import { describeBilling, routesOf } from '../../heartbeat/routes.ts';
import { readConfig } from '../../store/config.ts';
import type { Files } from '../../store/files.ts';

/** Who is billed for each. It refuses one whose runner could never run its model. */
export function describeFallbacks(files: Files, agent: Agent): string[] {
  return routesOf(files, readConfig(files), agent)
    .filter(({ isFallback }) => isFallback)
    .map((route) => {
      if (route.flaw) throw invalidInput(route.flaw, 'Write a fallback as RUNNER, MODEL or RUNNER:MODEL.');
      return describeBilling(files, agent.slug, route);
    });
}

/** A script may well give `{runner, model}` in place of `runner:model`. */
export function spellFallbacks(input: Record<string, unknown>): Record<string, unknown> {
  const spelt = (entry: unknown): unknown => {
    if (typeof entry !== 'object' || entry === null) return entry;
    const { runner, model } = entry as Record<string, unknown>;
    return [runner, model].filter((part) => typeof part === 'string').join(':');
  };
  return Array.isArray(input.fallback) ? { ...input, fallback: input.fallback.map(spelt) } : input;
}
