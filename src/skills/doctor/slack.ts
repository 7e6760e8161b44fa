import { describeError } from '../../core/errors.ts';
import { describeMissing } from '../../notify/slack/scopes.ts';
import { readSlackSettings } from '../../store/records/slack-settings.ts';
import type { Context } from '../operation.ts';
import { type Check, ok, warn } from './check.ts';

/** Asks Slack what the bot token may do. No task depends on Slack, so the worst finding is a warning. */
export async function checkSlack({ project, env }: Context): Promise<Check[]> {
  const { botToken, apiUrl, appId } = readSlackSettings(project, env);
  if (!botToken) return [];
  const { verifyBotToken } = await import('../slack-init/app.ts');
  try {
    const { team, bot, missingScopes } = await verifyBotToken(botToken, apiUrl);
    if (missingScopes.length === 0) return [ok('slack', `@${bot} in ${team} has every scope that aweek uses.`)];
    const { message, fix } = describeMissing(missingScopes, appId);
    return [warn('slack', message, fix)];
  } catch (error) {
    const { code, message, hint } = describeError(error);
    return [warn('slack', message, code === 'ESLACK_REFUSED' ? 'Give it a new one with `aweek slack-init`.' : hint)];
  }
}
