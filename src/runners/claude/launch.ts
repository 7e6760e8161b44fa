// How Claude Code is started for a run.
import { join } from 'node:path';
import { SECOND } from '../../core/time/instant.ts';
import type { Environment } from '../../files/environment.ts';
import { isSealed, SECRET_GLOBS } from '../policy/files.ts';
import { toolGrants } from '../policy/judge.ts';
import type { TurnRequest } from '../runner.ts';
import { claudeHome } from './description.ts';
import { OFFERED_TOOLS } from './tools.ts';

/** These keep secrets out of the results of a search that is itself allowed. Older versions heed only the second form. */
export const SECRET_RULES = SECRET_GLOBS.flatMap((glob) => [`Read(//**/${glob})`, `Read(**/${glob})`]);

const SETTINGS_WITHIN_BOUNDS = {
  // A skill's inline commands would run without a tool call to judge.
  disableSkillShellExecution: true,
  permissions: { deny: SECRET_RULES },
};

/** aweek's own plugin serves the owner, and listing its skills to an agent would only cost tokens. */
const NO_OWNER_SKILLS = { enabledPlugins: { 'aweek@aweek': false } };

/** In seconds. A hook that times out lets its call through, and a laptop may sleep while one is open. */
const HOOK_TIMEOUT = 14 * 24 * 60 * 60;

export function argumentsFor({ bounds, identity, model, conversationId, tools, confinement }: TurnRequest): string[] {
  const [command, ...args] = tools?.command ?? [];
  // aweek's tools are needed at once. The owner's can wait behind ToolSearch.
  const mcpServers = { aweek: { command, args, env: tools?.env, alwaysLoad: true } };
  // As a setting, the sandbox's shell also beats one that the owner's settings name.
  const shell = confinement && { env: shellVariables(confinement), sandbox: { enabled: false } };
  const settings = { ...SETTINGS_WITHIN_BOUNDS, ...(identity && NO_OWNER_SKILLS), ...shell };
  // `--flag=value` keeps a value that starts with a dash from being read as a flag.
  return [
    '-p',
    '--input-format=stream-json',
    '--output-format=stream-json',
    '--verbose',
    '--include-partial-messages',
    '--forward-subagent-text',
    '--include-hook-events',
    '--permission-prompt-tool=stdio',
    `--tools=${OFFERED_TOOLS.join(',')}`,
    ...(bounds === 'bypass'
      ? ['--permission-mode=bypassPermissions']
      : ['--permission-mode=default', `--settings=${JSON.stringify(settings)}`]),
    ...(tools ? [`--mcp-config=${JSON.stringify({ mcpServers })}`] : []),
    ...(toolGrants(bounds).allow.length === 0 ? ['--strict-mcp-config'] : []),
    ...(isSealed(bounds) ? ['--setting-sources=user'] : []),
    ...(model ? [`--model=${model}`] : []),
    ...(conversationId ? [`--resume=${conversationId}`] : []),
  ];
}

/** Only the Bash tool uses this shell. A prefix would wrap hooks and MCP servers too, and hide the command from it. */
function shellVariables({ shell }: { shell: string }): Environment {
  return { CLAUDE_CODE_SHELL: shell, CLAUDE_CODE_SHELL_PREFIX: '' };
}

export function environmentFor({ env, confinement }: TurnRequest): Environment {
  return {
    ...env,
    ...(confinement && shellVariables(confinement)),
    // Its default of ten takes three minutes to report a bad key.
    CLAUDE_CODE_MAX_RETRIES: '3',
    // It would give up on a subagent that has waited ten minutes for budget. The run has a silence limit of its own.
    CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS: String(HOOK_TIMEOUT * SECOND),
    CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
    CLAUDE_CODE_DISABLE_CRON: '1',
    CLAUDE_CODE_DISABLE_FILE_MENTIONS: '1',
    // Its own memory lives outside the project, where a run may not write.
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
    // If a Claude Code session started the tick, these would make the run look like part of that session.
    CLAUDECODE: undefined,
    CLAUDE_CODE_ENTRYPOINT: undefined,
  };
}

/** The first control request. It carries the identity, so no agent file is read, and asks to be called back. */
export function initializeRequest({ identity, banner }: TurnRequest): object {
  const callback = [{ hookCallbackIds: ['aweek'], timeout: HOOK_TIMEOUT }];
  return {
    subtype: 'initialize',
    systemPrompt: identity && [identity.systemPrompt],
    appendSystemPrompt: banner,
    hooks: {
      PreToolUse: callback,
      PostToolBatch: callback,
      SubagentStart: callback,
      SubagentStop: callback,
      SessionStart: [{ ...callback[0], matcher: 'compact' }],
    },
  };
}

/** `client_composed` says that no person typed the text, so a leading slash is not a command. */
export function promptMessage({ prompt }: TurnRequest): object {
  return { type: 'user', client_composed: true, message: { role: 'user', content: prompt } };
}

/** The folders outside the project that Claude Code sends the model to. See `Scope.cliFolders`. */
export function skillFolders(request: Pick<TurnRequest, 'env'>): string[] {
  const config = claudeHome(request.env);
  return [join(config, 'skills'), join(config, 'plugins')];
}
