import { AweekError } from '../../core/errors.ts';
import { installedJob } from '../../service/installed.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { GET_MEMBER_ID, GET_REFRESH_TOKEN, stepFor, TOKENS, type TokenName } from '../../skills/slack-init/manifest.ts';
import { Session } from '../session.ts';
import { installJob } from '../setup/install.ts';
import { type Lines, print, safe, toJson, yellow } from '../terminal.ts';
import { fields, paragraph } from '../views/prose.ts';

interface AppRequest {
  allow?: string[];
  provision?: boolean;
  name?: string;
}

type Saved = ResultOf<'slack-init', 'save'>;

type Flow = 'by-hand' | 'provision' | 'paste' | 'allowlist';

const PROMPTS = { botToken: 'Bot token (xoxb-…)', appToken: 'App-level token (xapp-…)' };

const numbered = (steps: readonly string[]): Lines => steps.map((step, at) => paragraph(`${at + 1}. ${step}`));

function savedLines({ team, bot, allowedUsers, path, warnings }: Saved): Lines {
  return [
    paragraph(`Slack accepts both tokens, for @${bot} in ${team}.`),
    fields({ Allowlist: allowedUsers.join(', ') || 'nobody', Saved: path }),
    warnings.map((warning) => paragraph(`Warning: ${warning}`, '', yellow)),
  ];
}

export async function showManifest(cli: Session, name: string | undefined, thenRun: string[]): Promise<void> {
  cli.show(await cli.aweek['slack-init'].manifest({ name }), ({ manifest, url, steps }) => [
    toJson(manifest),
    ['', url, ''],
    numbered(thenRun.length > 0 ? [...steps, ...thenRun] : steps.slice(0, 1)),
  ]);
}

/** Takes every secret from the environment, since a command line is shown to other users and kept in history. */
export async function connectWithoutQuestions(cli: Session, { allow, provision, name }: AppRequest): Promise<void> {
  const slack = cli.aweek['slack-init'];
  const common = { allowedUsers: allow, confirmed: cli.options.yes };
  if (!provision) return cli.show(await slack.save(common), (saved) => [savedLines(saved), '', numbered(saved.steps)]);
  const made = await slack.provision({ ...common, name, refreshToken: process.env.SLACK_REFRESH_TOKEN });
  cli.show(made, ({ appId, steps }) => [
    `The app is ${appId}.`,
    numbered([...steps, 'Run `aweek slack-init` to save what you copied.']),
  ]);
}

function askSecret(cli: Session, guide: string, message: string): Promise<string> {
  print(['', paragraph(safe(guide))]);
  return cli.ask((prompts) => prompts.password({ message }));
}

function chooseFlow(cli: Session, { configured, appId }: ResultOf<'slack-init', 'status'>): Promise<Flow> {
  const options: { value: Flow; label: string; hint?: string }[] = [
    { value: 'by-hand', label: 'Make the app by hand', hint: 'from a link' },
    { value: 'provision', label: 'Create the app for me', hint: 'needs a configuration refresh token' },
    { value: 'paste', label: 'I have an app and its tokens' },
  ];
  if (configured) options.unshift({ value: 'allowlist', label: 'Keep the app, and change who may use it' });
  const initialValue = appId && !configured ? 'paste' : undefined;
  return cli.ask((prompts) => prompts.select({ message: 'Which Slack app?', options, initialValue }));
}

/** Returns the tokens that are still to be pasted. */
async function prepareApp(cli: Session, flow: Flow, name: string | undefined): Promise<readonly TokenName[]> {
  if (flow === 'by-hand') await showManifest(cli, name, []);
  if (flow !== 'provision') return flow === 'allowlist' ? [] : TOKENS;
  const refreshToken = (await askSecret(cli, GET_REFRESH_TOKEN, 'Refresh token (empty: the saved one)')) || undefined;
  const { appId, needs } = await cli.confirming((confirmed) =>
    cli.aweek['slack-init'].provision({ refreshToken, name, confirmed }),
  );
  print(safe(`The app is ${appId}.`));
  return needs;
}

async function askAllowlist(cli: Session, current: readonly string[]): Promise<string[]> {
  print(['', paragraph(GET_MEMBER_ID)]);
  const message = 'Member ids that may use the bot, yours first';
  return [await cli.ask((prompts) => prompts.text({ message, initialValue: current.join(', '), defaultValue: '' }))];
}

async function offerLoginService(cli: Session): Promise<void> {
  if (installedJob(cli.project.dir, 'serve')) return;
  const message = 'Keep the bot up, by running `aweek serve` as a login service?';
  if (!(await cli.ask((prompts) => prompts.confirm({ message })))) return;
  await installJob(new Session({ ...cli.options, yes: true }), 'serve').catch((error: unknown) => {
    if (!(error instanceof AweekError)) throw error;
    print(paragraph(safe(`It was not installed. ${error.message} ${error.hint}`), '', yellow));
  });
}

export async function connectInteractively(cli: Session, options: AppRequest): Promise<void> {
  const slack = cli.aweek['slack-init'];
  const needs = await prepareApp(
    cli,
    options.provision ? 'provision' : await chooseFlow(cli, await slack.status()),
    options.name,
  );
  const status = await slack.status();
  const tokens: Partial<Record<TokenName, string>> = {};
  for (const token of needs) {
    const message = `${PROMPTS[token]}${status[token] === 'missing' ? '' : ', or empty to keep it'}`;
    tokens[token] = (await askSecret(cli, stepFor(token, status.appId), message)) || undefined;
  }
  const allowedUsers = options.allow ?? (await askAllowlist(cli, status.allowedUsers));
  const saved = await cli.confirming((confirmed) => slack.save({ ...tokens, allowedUsers, confirmed }));
  cli.show(saved, savedLines);
  await offerLoginService(cli);
  const steps = installedJob(cli.project.dir, 'serve') ? saved.steps.slice(-1) : saved.steps;
  print(['', numbered(steps.map(safe))]);
}
