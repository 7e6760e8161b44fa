// The doctor's checks of the other machines that agents name, as the heartbeat would find them.
import { runnerAndModel } from '../../core/agent.ts';
import { HOME, machinesOf } from '../../core/schedule/machines.ts';
import { plural } from '../../core/text/text.ts';
import type { Environment } from '../../files/environment.ts';
import { machinesNamed } from '../../heartbeat/machines.ts';
import { RUNNERS } from '../../runners/descriptions.ts';
import { readAccounts } from '../../store/records/accounts.ts';
import { mapAgents } from '../../store/records/agents.ts';
import { listMachines, type MachineView } from '../machines/list.ts';
import type { Context } from '../operation.ts';
import { type Check, fail, ok, warn } from './check.ts';
import { checkOutage } from './logins.ts';

export async function checkMachines(context: Context, scheduled?: Environment): Promise<Check[]> {
  if (machinesNamed(context.project).length === 0) return [];
  const { project, config, now } = context;
  const { machines, problem } = await listMachines({ project, config, now, env: scheduled ?? context.env });
  if (problem)
    return [fail('machines', `${scheduled ? 'For the heartbeat: ' : ''}${problem.reason}`, problem.mend ?? '')];
  return machines
    .filter(({ name, agents }) => name !== HOME && agents.length > 0)
    .flatMap((machine) => checkMachine(machine, machines, context));
}

function checkMachine(machine: MachineView, all: readonly MachineView[], context: Context): Check[] {
  const { project, config } = context;
  const { name, slots = 0, maxAccess, clis } = machine;
  const users = mapAgents(project, (agent) => (machinesOf(agent).includes(name) ? [agent] : [])).results.flat();
  if (!machine.online) {
    const isOnline = (other: string): boolean => all.some((each) => each.name === other && each.online);
    const held = users.filter((agent) => !machinesOf(agent).some(isOnline)).map(({ slug }) => slug);
    const message = `${machine.reason} ${held.length > 0 ? `The work of ${held.join(', ')} waits.` : 'Its agents run elsewhere meanwhile.'}`;
    return [
      (held.length > 0 ? fail : warn)('machines', message, `Check that \`aweek work --name ${name}\` runs there.`),
    ];
  }
  const checks = [
    ok('machines', `${name} is online, and takes ${plural(slots, 'run')} at once with up to ${maxAccess} access.`),
  ];
  for (const runner of clis ? new Set(users.map((agent) => runnerAndModel(agent, config).runner)) : []) {
    const { title, installCommand, loginCommand } = RUNNERS[runner];
    const cli = clis?.find((each) => each.runner === runner);
    const again = 'there, and start its worker again.';
    if (!cli)
      checks.push(fail('machines', `${name} has no ${title} on its PATH.`, `Run \`${installCommand}\` ${again}`));
    else if (cli.unfit) checks.push(fail('machines', `${title} on ${name} cannot be used.`, cli.unfit));
    else if (!cli.loggedIn)
      checks.push(
        warn(
          'machines',
          `${title} on ${name} was logged out when its worker last looked.`,
          `Run \`${loginCommand}\` ${again}`,
        ),
      );
  }
  const lowered = users.filter(({ access }) => maxAccess !== 'shell' && access !== 'read' && access !== maxAccess);
  if (lowered.length > 0)
    checks.push(
      warn(
        'machines',
        `On ${name}, ${lowered.map(({ slug }) => slug).join(', ')} will get only ${maxAccess} access.`,
        'If that is too little, start its worker with a higher --max-access.',
      ),
    );
  const outages = readAccounts(project).flatMap(({ machine: where, runner, outage }) =>
    where === name && outage ? checkOutage(outage, runner, context, name) : [],
  );
  return [...checks, ...outages];
}
