// The doctor's checks of the sandbox and of agents' patterns.
import { rightFormOf } from '../../core/access/patterns.ts';
import { isSandboxed, waysOut } from '../../core/access/reach.ts';
import { plural, shellQuote } from '../../core/text/text.ts';
import type { Environment } from '../../files/environment.ts';
import { mapAgents } from '../../store/records/agents.ts';
import type { Context } from '../operation.ts';
import { troubleWarnings } from '../sandbox/warnings.ts';
import { type Check, fail, ok, warn } from './check.ts';

/** `env` is the scheduled job's, whose PATH may lack what the owner's shell finds. */
export async function checkSandbox({ project, config }: Context, env: Environment): Promise<Check[]> {
  const agents = mapAgents(project, (agent) => agent).results;
  if (!config.sandbox && !agents.some((agent) => isSandboxed(agent, config))) return [];
  const [trouble] = await troubleWarnings(env);
  if (trouble) return [fail('sandbox', trouble.message, trouble.mend)];
  const unconfined = agents.filter((agent) => agent.access === 'shell' || !isSandboxed(agent, config));
  const ways = waysOut(agents, config);
  const sentences = [
    'A command ran inside it.',
    unconfined.length > 0 && `It does not hold ${unconfined.map(({ slug }) => slug).join(', ')}.`,
    ways.length > 0 &&
      `${plural(ways.length, 'allowed pattern')} can run outside: ${ways.map(({ agent, pattern }) => `${shellQuote(pattern)} of ${agent}`).join(', ')}.`,
  ];
  return [ok('sandbox', sentences.filter(Boolean).join(' '))];
}

/** An earlier version saved any pattern. */
export function checkPatterns({ project }: Context): Check[] {
  return mapAgents(project, ({ slug, allow = [], deny = [] }) =>
    [...allow, ...deny].flatMap((pattern) => {
      const [rightForm, quoted] = [rightFormOf(pattern), shellQuote(pattern)];
      const fix = `${rightForm} Then run \`aweek agent ${slug} --drop ${quoted}\`.`;
      return rightForm ? warn('patterns', `The pattern ${quoted} of ${slug} never matches.`, fix) : [];
    }),
  ).results.flat();
}
