// The bot token's scopes, and what each is for.

/** The bot needs the first three to chat. An app that lacks any other does without what that one is for. */
const PURPOSES = {
  'app_mentions:read': 'hear mentions',
  'chat:write': 'post',
  'im:history': 'read direct messages',
  'files:write': "upload a result's files and diff",
  'channels:history': 'read the thread above a mention',
  'groups:history': 'read the thread above a mention',
  'mpim:history': 'read the thread above a mention',
};
export type Scope = keyof typeof PURPOSES;
export const BOT_SCOPES = Object.keys(PURPOSES) as Scope[];

export const APPS_PAGE = 'https://api.slack.com/apps';

/** What the app cannot do for want of these scopes, and how to add them. */
export function describeMissing(scopes: readonly Scope[], appId?: string): { message: string; fix: string } {
  const lost = new Intl.ListFormat('en', { type: 'disjunction' }).format(new Set(scopes.map((each) => PURPOSES[each])));
  const page = appId ? `At ${APPS_PAGE}/${appId}` : `At ${APPS_PAGE}, choose the app. There`;
  return {
    message: `The Slack app lacks ${scopes.join(', ')}, so it cannot ${lost}.`,
    fix: `${page}, open OAuth & Permissions, add ${scopes.join(', ')} under Bot Token Scopes, and reinstall the app to the workspace.`,
  };
}
