import { Option } from '@commander-js/extra-typings';
import { invalidInput } from '../../core/errors.ts';
import { examples, taskId, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

const OF_A_NEW_LINK = ['move', 'command', 'heartbeat'];

export function addLinkCommand(program: Program): void {
  program
    .command('link')
    .description('Drive a team on a server from this checkout, over ssh')
    .argument('[user@server:path]', "the project's folder there; left out, the link is shown")
    .option('--move', "take this project's team there first")
    .option('--no-heartbeat', 'with --move, install no heartbeat there')
    .option('--command <command>', 'what starts aweek there; unset, aweek')
    .addOption(
      new Option('--fetch [task]', "fetch a task's change to try it, or else the server's branches")
        .argParser(taskId)
        .conflicts([...OF_A_NEW_LINK, 'remove']),
    )
    .addOption(new Option('--remove', 'forget the link; the team goes on there').conflicts(OF_A_NEW_LINK))
    .addHelpText(
      'after',
      examples(
        'aweek link me@server:code/shop',
        'aweek link me@server:code/shop --move',
        'aweek link --fetch task-1a2b3c4d5e6f',
        'aweek link --remove',
      ),
    )
    .action(
      withSession(async (cli, target, { move, heartbeat, command, fetch, remove }) => {
        cli.requireOwner('a link');
        if (target !== undefined && (fetch || remove))
          throw invalidInput(`--${fetch ? 'fetch' : 'remove'} takes no server.`, 'It uses the link that there is.');
        if (!heartbeat && !move) throw invalidInput('--no-heartbeat needs --move.', 'Add it, or leave both out.');
        if (target === undefined && (move || command !== undefined))
          throw invalidInput('No server is named.', 'Name it and the folder there, as in me@server:code/shop.');
        if (fetch) return (await import('./fetch.ts')).fetchFromServer(cli, fetch === true ? undefined : fetch);
        const { makeLink, removeLink, showLink, wantedLink } = await import('./linking.ts');
        if (target === undefined) return remove ? removeLink(cli) : showLink(cli);
        const link = await wantedLink(cli, target, command);
        await (move ? (await import('./move.ts')).moveTeam(cli, link, heartbeat) : makeLink(cli, link));
      }),
    );
}
