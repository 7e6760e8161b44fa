// The calls to Slack that set an app up. No message made here holds a secret.
import { AweekError } from '../../core/errors.ts';
import { describeFailure, refusalOf, slackClient } from '../../notify/slack/api.ts';
import { BOT_SCOPES, type Scope } from '../../notify/slack/scopes.ts';
import { GET_REFRESH_TOKEN, type Manifest, stepFor } from './manifest.ts';

/** For `.catch()`. `hint` is for when Slack answered, and said no. */
function failing(what: string, hint: string): (error: unknown) => never {
  return (error) => {
    if (refusalOf(error)) throw new AweekError('ESLACK_REFUSED', `Slack refuses ${what} (${refusalOf(error)}).`, hint);
    const message = `Slack did not answer about ${what} (${describeFailure(error)}).`;
    throw new AweekError('ESLACK_UNREACHABLE', message, 'Check the network, and try again in a minute.');
  };
}

export async function verifyBotToken(
  token: string,
  apiUrl?: string,
): Promise<{ team?: string; bot?: string; missingScopes: Scope[] }> {
  const answer = await slackClient(token, apiUrl)
    .auth.test()
    .catch(failing('the bot token', stepFor('botToken')));
  const granted: readonly string[] = answer.response_metadata?.scopes ?? BOT_SCOPES;
  return { team: answer.team, bot: answer.user, missingScopes: BOT_SCOPES.filter((scope) => !granted.includes(scope)) };
}

export async function verifyAppToken(token: string, apiUrl?: string): Promise<void> {
  await slackClient(token, apiUrl)
    .apps.connections.open()
    .catch(failing('the app-level token', stepFor('appToken')));
}

/** Spends the refresh token, and gives its successor. */
export async function rotate(
  spent: string,
  apiUrl?: string,
): Promise<{ accessToken?: string; refreshToken?: string; userId?: string }> {
  const hint = `A refresh token works once. Leave it out to use the successor that aweek saved, or get another. ${GET_REFRESH_TOKEN}`;
  const answer = await slackClient(undefined, apiUrl)
    .tooling.tokens.rotate({ refresh_token: spent })
    .catch(failing('the refresh token', hint));
  return { accessToken: answer.token, refreshToken: answer.refresh_token, userId: answer.user_id };
}

export async function createApp(
  accessToken: string | undefined,
  manifest: Manifest,
  apiUrl?: string,
): Promise<{ appId?: string; signingSecret?: string }> {
  const hint =
    'The new refresh token is saved, so try again without one, or make the app by hand: `aweek slack-init --manifest`.';
  const answer = await slackClient(accessToken, apiUrl)
    .apps.manifest.create({ manifest })
    .catch(failing('the new app', hint));
  return { appId: answer.app_id, signingSecret: answer.credentials?.signing_secret };
}

/** Slack does not document this method, so any failure only means that the owner pastes a token instead. */
export async function tryCreateAppToken(
  accessToken?: string,
  appId?: string,
  apiUrl?: string,
): Promise<string | undefined> {
  try {
    const request = { app_id: appId, name: 'aweek', scopes: 'connections:write' };
    const answer = await slackClient(accessToken, apiUrl).apiCall('apps.token.create', request);
    const token = Object.values(answer).find((value) => typeof value === 'string' && value.startsWith('xapp-'));
    if (token) await verifyAppToken(token, apiUrl);
    return token;
  } catch {
    return undefined;
  }
}
