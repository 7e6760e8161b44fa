import { join } from 'node:path';
import type { Environment } from '../../files/environment.ts';
import { homeOf } from '../../files/home.ts';
import type { RunnerDescription } from '../description.ts';
import { installedPlugins } from './plugins.ts';

/** Where Claude Code keeps the user's own settings and subagents. */
export function claudeHome(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude');
}

export const claude: RunnerDescription = {
  name: 'claude',
  title: 'Claude Code',
  versions: {
    oldest: '2.1.211',
    gapsBelow: {
      version: '2.1.300',
      gaps: 'it may expand a slash command or an @file in a prompt, and report no quota',
    },
  },
  installCommand: 'npm install --global @anthropic-ai/claude-code',
  loginCommand: 'claude auth login',
  loginWithoutKeychain:
    'Run `claude setup-token`, and put its token in .aweek/agents/<slug>/.env as CLAUDE_CODE_OAUTH_TOKEN.',
  variables: {
    credentials: /^(ANTHROPIC_|AWS_|CLAUDE_CODE_(OAUTH|USE_)|CLAUDE_CONFIG_DIR$)/,
    settings:
      /^(ANTHROPIC_|CLAUDE_CODE_|CLAUDE_CONFIG_DIR$|DISABLE_[A-Z_]+$|ENABLE_TOOL_SEARCH$|MAX_(THINKING|MCP_OUTPUT)_TOKENS$|(API|BASH_DEFAULT|BASH_MAX)_TIMEOUT_MS$|MCP_(TOOL_)?TIMEOUT$)/,
    session: /^(CLAUDECODE$|CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|\w*SESSION\w*)$|CLAUDE_PLUGIN_)/,
    inside: 'CLAUDECODE',
  },
  identities: {
    projectFolders: ['.claude/agents'],
    userFolders: (env) => [join(claudeHome(env), 'agents')],
    // It calls an agent by its `name`, and skips a file that has none.
    frontMatter: (slug, description) => ({ name: slug, description }),
    plugins: (env, projectDir) => installedPlugins(claudeHome(env), projectDir),
    modelFor(written) {
      const model = written.replace(/^anthropic\/|#.*/g, '');
      if (/^(haiku|sonnet|opus|opusplan|fable)(\[1m\])?$/i.test(model)) return model.toLowerCase();
      return /^([\w-]+\.)*claude-[^\s/]{1,100}$/.test(model) ? model : undefined;
    },
  },
  protectedPaths: ['.claude', '.mcp.json'],
  instructions: ['CLAUDE.md'],
  personalInstructions: 'CLAUDE.local.md',
  metersQuota: true,
  providerOf: () => 'anthropic',
  // It sends any name on as it is, and a gateway may know it.
  flawOfModel: () => undefined,
  searchesWeb: () => true,
  openCommand: (conversationId) => ['claude', '--resume', conversationId],
};
