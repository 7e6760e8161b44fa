import { Option } from '@commander-js/extra-typings';
import { examples, repeated, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

export function addSlackInitCommand(program: Program): void {
  program
    .command('slack-init')
    .description('Connect this project to a Slack app')
    .option('--allow <member-id>', "who may chat and press buttons; the first is the owner's", repeated)
    .option('--provision', 'create the app from a configuration refresh token')
    .addOption(
      new Option('--manifest', 'print the manifest and link for making the app by hand').conflicts('provision'),
    )
    .option('--name <name>', "the new app's name; unset, aweek")
    .addHelpText(
      'after',
      '\nTokens are asked for, or with --yes read from SLACK_BOT_TOKEN, SLACK_APP_TOKEN\nand SLACK_REFRESH_TOKEN.',
    )
    .addHelpText(
      'after',
      examples('aweek slack-init', 'aweek slack-init --manifest', 'aweek slack-init --allow U0123ABCD --yes'),
    )
    .action(
      withSession(async (cli, { allow, provision, manifest, name }) => {
        const { connectInteractively, connectWithoutQuestions, showManifest } = await import('./connect.ts');
        if (manifest) return showManifest(cli, name, ['Run `aweek slack-init` to save them.']);
        const connect = cli.interactive && !cli.options.yes ? connectInteractively : connectWithoutQuestions;
        await connect(cli, { allow, provision, name });
      }),
    );
}
