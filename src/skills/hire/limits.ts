// Changing what a hired agent took from its identity file.
import { describeLimits } from '../../core/access/tool-limits.ts';
import { Slug } from '../../core/fields.ts';
import { identityFileOf } from '../../heartbeat/state.ts';
import { readAgent, writeAgent } from '../../store/records/agents.ts';
import { Confirmed, operation, requireConfirmation } from '../operation.ts';
import { differences, hashOfDeclared, takeFromFile } from './from-file.ts';

export const limitOperations = {
  refresh: operation({
    summary: "Takes a hired agent's model and limits from its identity file again. Its access level can only go down",
    effect: 'write',
    wakes: true,
    input: { agent: Slug, confirmed: Confirmed },
    handler: ({ agent: slug, confirmed }, { project, env, config }) =>
      project.transact((tx) => {
        const agent = readAgent(tx, slug);
        const file = identityFileOf(tx, env, config, agent);
        const { taken, identitySeen } = takeFromFile(file, config, { runner: agent.runner });
        const changes = differences(agent, taken);
        if (changes.length > 0)
          requireConfirmation({ confirmed }, `From its file, ${slug} gets ${changes.join(', ')}.`);
        const { model = agent.model, access = agent.access, toolLimits } = taken;
        writeAgent(tx, { ...agent, model, access, toolLimits, identitySeen });
        return { taken, changes };
      }),
  }),

  liftLimits: operation({
    summary: "Removes a hired agent's tool limits, and declines those in its identity file. Its access level stays",
    effect: 'write',
    wakes: true,
    input: { agent: Slug, confirmed: Confirmed },
    handler: ({ agent: slug, confirmed }, { project, env, config }) =>
      project.transact((tx) => {
        const { toolLimits: lifted = [], ...agent } = readAgent(tx, slug);
        if (lifted.length > 0)
          requireConfirmation({ confirmed }, `This lifts the limits of ${slug}: ${describeLimits(lifted).join('; ')}.`);
        writeAgent(tx, { ...agent, identitySeen: hashOfDeclared(identityFileOf(tx, env, config, agent)) });
        return { slug, lifted, access: agent.access };
      }),
  }),
};
