import { type TOptional, type TString, Type } from '@sinclair/typebox';
import { invalidInput } from '../../core/errors.ts';
import { Text } from '../../core/fields.ts';
import { bridgeIsRunning, undeliveredWarnings } from '../../notify/slack/channel.ts';
import { describeMissing } from '../../notify/slack/scopes.ts';
import {
  isUserId,
  readSavedSettings,
  readSlackSettings,
  type SavedSettings,
  SLACK_CONFIG,
  saveSlackSettings,
  splitUserIds,
  variableFor,
} from '../../store/records/slack-settings.ts';
import { readChatSpend } from '../../store/records/slack-usage.ts';
import { Confirmed, type Context, operation, requireConfirmation } from '../operation.ts';
import { GET_MEMBER_ID, GET_REFRESH_TOKEN, linkFor, manifestFor, stepFor, TOKENS, type TokenName } from './manifest.ts';

const NOT_CONFIRMED = 'ESLACK_INIT_NOT_CONFIRMED';
const NOBODY_ALLOWED = `The allowlist is empty, so nobody may chat or press a button. ${GET_MEMBER_ID}`;

/** Its shape is checked by `checked`, since a schema's refusal would quote it. */
const Secret = (description: string): TOptional<TString> =>
  Type.Optional(Type.String({ maxLength: 1000, description }));
const Name = Type.Optional(Text(35, "The app's name in Slack; unset, aweek"));
const AllowedUsers = Type.Optional(
  Type.Array(Type.String(), {
    maxItems: 100,
    description: "Member ids that may chat and press buttons. The first is the owner's",
  }),
);

const SHAPES = {
  botToken: { title: 'bot token', prefix: 'xoxb-', hint: stepFor('botToken') },
  appToken: { title: 'app-level token', prefix: 'xapp-', hint: stepFor('appToken') },
  refreshToken: { title: 'refresh token', prefix: 'xoxe-', hint: GET_REFRESH_TOKEN },
};

function checked(name: keyof typeof SHAPES, given: string | undefined): string {
  const { title, prefix, hint } = SHAPES[name];
  const token = given?.trim();
  if (!token) throw invalidInput(`The ${title} is missing.`, hint);
  if (token.startsWith(prefix) && /^[\w.-]+$/.test(token)) return token;
  throw invalidInput(`That is not a Slack ${title}, which is one word that starts with ${prefix}.`, hint);
}

function checkedUsers(given: readonly string[] | undefined): string[] | undefined {
  const ids = given && splitUserIds(given.join());
  const wrong = ids?.findIndex((id) => !isUserId(id)) ?? -1;
  if (wrong < 0) return ids;
  throw invalidInput(`Entry ${wrong + 1} of the allowlist is not a member id such as U0123ABCD.`, GET_MEMBER_ID);
}

function save({ project }: Context, changes: SavedSettings): void {
  project.transact((tx) => saveSlackSettings(tx, changes));
}

export const operations = {
  status: operation({
    summary: "Says which of Slack's tokens are present, who may chat, and what chat has spent this week",
    effect: 'read',
    input: {},
    handler(_, { project, env, config, now }) {
      const settings = readSlackSettings(project, env);
      const sourceOf = (token: TokenName): 'environment' | 'file' | 'missing' =>
        settings.fromEnvironment.includes(token) ? 'environment' : settings[token] ? 'file' : 'missing';
      return {
        configured: TOKENS.every((token) => settings[token]),
        botToken: sourceOf('botToken'),
        appToken: sourceOf('appToken'),
        appId: settings.appId,
        allowedUsers: settings.allowedUsers,
        budget: { limit: config.slackWeeklyTokenLimit, used: readChatSpend(project, config.timeZone, now).tokens },
        warnings: [...settings.warnings, ...undeliveredWarnings(project)],
      };
    },
  }),

  manifest: operation({
    summary: 'Gives the manifest of the Slack app, with a link and the steps for making it by hand',
    effect: 'read',
    input: { name: Name },
    handler({ name }) {
      const manifest = manifestFor(name);
      const create = 'Open the link and create the app. If its form is empty, paste the manifest into it.';
      return { manifest, url: linkFor(manifest), steps: [create, ...TOKENS.map((token) => stepFor(token))] };
    },
  }),

  provision: operation({
    summary: 'Creates the Slack app from a configuration refresh token, and says which tokens `save` still needs',
    effect: 'write',
    input: {
      refreshToken: Secret('xoxe-…; unset, the one that was saved last time'),
      name: Name,
      allowedUsers: AllowedUsers,
      confirmed: Confirmed,
    },
    async handler(input, context) {
      const consequence =
        'This spends the refresh token and creates an app in your Slack workspace, in place of any that is saved.';
      requireConfirmation(input, consequence, NOT_CONFIRMED);
      const { project, env } = context;
      const before = readSavedSettings(project);
      const chosenUsers = checkedUsers(input.allowedUsers);
      // Without a new refresh token, an app that was made earlier is finished, and no second one is made.
      if (input.refreshToken || !before.appId) {
        const spent = checked('refreshToken', input.refreshToken ?? before.refreshToken);
        const { apiUrl } = readSlackSettings(project, env);
        const slack = await import('./app.ts');
        // The token works once, so the file is shown to be writable before it is spent.
        save(context, { apiUrl });
        const { accessToken, refreshToken, userId } = await slack.rotate(spent, apiUrl);
        save(context, { refreshToken });
        const app = await slack.createApp(accessToken, manifestFor(input.name), apiUrl);
        const allowedUsers = before.allowedUsers?.length || !userId ? undefined : [userId];
        save(context, { ...app, botToken: '', appToken: '', allowedUsers });
        save(context, { appToken: await slack.tryCreateAppToken(accessToken, app.appId, apiUrl) });
      }
      if (chosenUsers) save(context, { allowedUsers: chosenUsers });
      const { appId, allowedUsers = [], ...saved } = readSavedSettings(project);
      const needs = TOKENS.filter((token) => !saved[token]);
      return { appId, needs, allowedUsers, steps: needs.map((token) => stepFor(token, appId)) };
    },
  }),

  save: operation({
    summary:
      "Verifies Slack's tokens and saves them with the allowlist. What is left out comes from the environment or the file",
    effect: 'write',
    input: {
      botToken: Secret('xoxb-…'),
      appToken: Secret('xapp-…, with the scope connections:write'),
      signingSecret: Secret('Not needed by Socket Mode'),
      allowedUsers: AllowedUsers,
      confirmed: Confirmed,
    },
    async handler(input, context) {
      const { project, env, config } = context;
      const power =
        config.slackChatAccess === 'bypass' ? 'run any command on this machine as you' : 'chat with this project';
      requireConfirmation(
        input,
        `This saves Slack's tokens, and lets the allowlisted members ${power}.`,
        NOT_CONFIRMED,
      );
      readSavedSettings(project);
      const current = readSlackSettings(project, env);
      const settings = {
        botToken: checked('botToken', input.botToken ?? current.botToken),
        appToken: checked('appToken', input.appToken ?? current.appToken),
        signingSecret: input.signingSecret?.trim() ?? current.signingSecret,
        allowedUsers: checkedUsers(input.allowedUsers) ?? current.allowedUsers,
        apiUrl: current.apiUrl,
      };
      const slack = await import('./app.ts');
      const { team, bot, missingScopes } = await slack.verifyBotToken(settings.botToken, settings.apiUrl);
      await slack.verifyAppToken(settings.appToken, settings.apiUrl);
      save(context, settings);

      const overridden = ([...TOKENS, 'allowedUsers'] as const).filter(
        (field) => current.fromEnvironment.includes(field) && String(current[field]) !== String(settings[field]),
      );
      const dropped = current.allowedUsers.filter((user) => !settings.allowedUsers.includes(user));
      const lack = missingScopes.length > 0 && describeMissing(missingScopes, current.appId);
      const warnings = [
        ...(settings.allowedUsers.length === 0 ? [NOBODY_ALLOWED] : []),
        ...(dropped.length > 0 ? [`The new allowlist replaces the old, and leaves out ${dropped.join(', ')}.`] : []),
        ...(lack ? [`${lack.message} ${lack.fix}`] : []),
        ...overridden.map((field) => `${variableFor(field)} is set in this environment, and wins over what was saved.`),
      ];
      const start = bridgeIsRunning(project)
        ? []
        : ['Run `aweek serve`, or keep it up with `aweek service install serve`.'];
      const steps = [...start, `Send @${bot} a direct message.`];
      return { team, bot, allowedUsers: settings.allowedUsers, path: project.path(SLACK_CONFIG), warnings, steps };
    },
  }),
};
