// The doctor's check that agents run as their identity files say.
import type { Agent } from '../../core/agent.ts';
import { FileError } from '../../core/errors.ts';
import { mapAgents } from '../../store/records/agents.ts';
import { findIdentityFile, readIdentity } from '../../subagents/discovery.ts';
import { differences, hashOfDeclared, takeFromFile } from '../hire/from-file.ts';
import { searchFor } from '../hire/hiring.ts';
import type { Context } from '../operation.ts';
import { type Check, warn } from './check.ts';

const NAME = 'identities';

/** A difference that the owner has chosen is no finding, until the file changes. */
function checkAgent(agent: Agent, context: Context): Check[] {
  const { slug, runner } = agent;
  const file = findIdentityFile(searchFor(context, runner), slug);
  if (!file || !readIdentity(file) || hashOfDeclared(file) === agent.identitySeen) return [];
  const refresh = `\`aweek hire ${slug} --refresh\``;
  try {
    const found = differences(agent, takeFromFile(file, context.config, { runner }).taken);
    const message = `${slug} does not run as ${file.path} says. The file has ${found.join(', ')}.`;
    const mend = `Run ${refresh} to take those, or \`aweek hire ${slug} --no-limits\` to go on with no limits.`;
    return found.length > 0 ? [warn(NAME, message, mend)] : [];
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    return [warn(NAME, error.message, `Fix that field, then run ${refresh}.`)];
  }
}

/** A file that is missing or cannot be read at all is a finding of the data check. */
export function checkIdentityFiles(context: Context): Check[] {
  return mapAgents(context.project, (agent) => checkAgent(agent, context)).results.flat();
}
