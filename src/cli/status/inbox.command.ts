import { agentName, examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

export function addInboxCommand(program: Program): void {
  program
    .command('inbox')
    .description('List what waits for you')
    .addHelpText('after', examples('aweek inbox'))
    .action(
      withSession(async (cli) => {
        const { inboxLines } = await import('./inbox-view.ts');
        cli.show(await cli.aweek.inbox.list(), inboxLines);
      }),
    );
}

export function addNotificationsCommand(program: Program): void {
  program
    .command('notifications')
    .description('Show unread notifications')
    .option('--all', 'those that are read too')
    .option('--agent <agent>', "only that agent's", agentName)
    .option('--read', 'mark those shown as read')
    .addHelpText('after', examples('aweek notifications --read', 'aweek notifications --all --agent writer'))
    .action(
      withSession(async (cli, { all, agent, read }) => {
        const { notificationLines } = await import('./inbox-view.ts');
        const result = await cli.aweek.notifications.list({ agent, unread: !all });
        const unread = result.notifications.filter(({ readAt }) => !readAt).map(({ id }) => id);
        if (read) await cli.aweek.notifications.markRead({ ids: unread });
        cli.show(result, (shown) => {
          if (shown.notifications.length > 0) return notificationLines(shown, unread.length, read);
          return all ? 'No notifications.' : 'No unread notifications.';
        });
      }),
    );
}
