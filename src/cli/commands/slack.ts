import type { Command } from 'commander';

export function addSlackCommands(_program: Command): void {}
