// The Slack app that aweek needs, and what a person has to click to get its tokens.
import type { AppsManifestCreateArguments } from '@slack/web-api';
import { slugFrom } from '../../core/agent.ts';
import { APPS_PAGE, BOT_SCOPES } from '../../notify/slack/scopes.ts';

export const TOKENS = ['botToken', 'appToken'] as const;
export type TokenName = (typeof TOKENS)[number];

export type Manifest = AppsManifestCreateArguments['manifest'];

export function manifestFor(name = 'aweek'): Manifest {
  return {
    display_information: { name: name.trim(), description: 'Talk to your project, get results and approve the week' },
    features: {
      bot_user: { display_name: slugFrom(name) || 'aweek' },
      app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
    },
    oauth_config: { scopes: { bot: [...BOT_SCOPES] } },
    settings: {
      event_subscriptions: { bot_events: ['app_mention', 'message.im'] },
      interactivity: { is_enabled: true },
      socket_mode_enabled: true,
      token_rotation_enabled: false,
    },
  };
}

export function linkFor(manifest: Manifest): string {
  return `${APPS_PAGE}?new_app=1&manifest_json=${encodeURIComponent(JSON.stringify(manifest))}`;
}

export const GET_REFRESH_TOKEN = `At ${APPS_PAGE}, under Your App Configuration Tokens, generate a token and copy its refresh token (xoxe-…).`;
export const GET_MEMBER_ID = 'In Slack, open your profile, then its menu, and choose Copy member ID.';

export function stepFor(token: TokenName, appId?: string): string {
  const page = appId ? `At ${APPS_PAGE}/${appId}` : "On the app's page";
  return token === 'botToken'
    ? `${page}, open Install App, install it to the workspace, and copy the Bot User OAuth Token (xoxb-…).`
    : `${page}, open Basic Information, generate an app-level token with the scope connections:write, and copy it (xapp-…).`;
}
