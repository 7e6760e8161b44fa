import type { Command } from 'commander';

export function addPlanCommands(program: Command): Command {
  return program.command('plan');
}
