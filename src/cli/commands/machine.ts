import { Argument, type Command, Option } from 'commander';
import { action, actionsIn, examples } from '../define.ts';

const exec = actionsIn(() => import('../actions/exec.ts'));
const completion = actionsIn(() => import('../actions/completion.ts'));
const heartbeat = actionsIn(() => import('../actions/heartbeat.ts'));

export function addMachineCommands(program: Command): void {
  program
    .command('heartbeat')
    .helpGroup('Run:')
    .description('Start whatever is due')
    .addOption(new Option('--wait', 'return once nothing is running or ready').conflicts(['watch', 'dryRun']))
    .addOption(new Option('--watch', 'keep ticking in the foreground until stopped').conflicts('dryRun'))
    .option('--dry-run', 'show what a tick would do, and why')
    .addHelpText('after', examples('aweek heartbeat --wait', 'aweek heartbeat --watch', 'aweek heartbeat --dry-run'))
    .action(heartbeat('heartbeat'));

  program
    .command('mcp')
    .description('Serve the operations to an MCP client on stdio')
    .addHelpText('after', examples('aweek mcp --project-dir ~/code/shop'))
    .action(
      action(async ({ options }) => (await import('../../mcp/server.ts')).serveMcp({ projectDir: options.projectDir })),
    );

  program
    .command('exec')
    .description('Call an operation with JSON, for scripts')
    .argument('[module]', 'left out, the modules are listed')
    .argument('[fn]', "left out, the module's functions are listed")
    .argument('[json]', 'the input')
    .option('--input-json <file>', 'read the input from a file, or from stdin with -')
    .helpOption(false)
    .option('-h, --help', "show help, or a function's input schema")
    .addHelpText(
      'after',
      examples(
        'aweek exec plan',
        'aweek exec plan approve --help',
        `aweek exec plan approve '{"agent":"writer"}'`,
        'aweek exec plan adjust --input-json changes.json',
      ),
    )
    .action(exec('exec'));

  program
    .command('completion')
    .description('Print the script that completes commands in a shell')
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish']))
    .addHelpText(
      'after',
      examples(
        'eval "$(aweek completion bash)"    # in ~/.bashrc',
        'eval "$(aweek completion zsh)"     # in ~/.zshrc, after compinit',
        'aweek completion fish | source     # in ~/.config/fish/config.fish',
      ),
    )
    .action(completion('script'));

  program.command('__complete', { hidden: true }).argument('[words...]').action(completion('complete'));
}
