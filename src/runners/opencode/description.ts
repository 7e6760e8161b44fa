import { join } from 'node:path';
import type { Environment } from '../../files/environment.ts';
import { configHome } from '../../files/home.ts';
import type { RunnerDescription } from '../description.ts';

/** OpenCode's own service. Without a login it offers free public models, whose terms may allow training. */
export const OPENCODE_PROVIDER = 'opencode';

/** OpenCode has no short names. These are in the model list that every supported version comes with. */
const CLAUDE_MODELS = new Map(['haiku', 'sonnet', 'opus'].map((family) => [family, `claude-${family}-4-5`]));

function modelFor(written: string, usual = ''): string | undefined {
  const [provider] = usual.split('/');
  // A file must not send the owner's work to the free public models.
  if (written.startsWith(`${OPENCODE_PROVIDER}/`) && provider !== OPENCODE_PROVIDER) return undefined;
  if (/^[^/\s]{1,50}\/\S{1,140}$/.test(written)) return written;
  // Claude Code's names give no provider, so they are of use only where the project is known to run on Anthropic.
  if (provider !== 'anthropic') return undefined;
  const family = written.toLowerCase();
  if (CLAUDE_MODELS.has(family)) return usual.includes(family) ? usual : `anthropic/${CLAUDE_MODELS.get(family)}`;
  return /^claude-[\w.-]{1,100}$/.test(written) ? `anthropic/${written}` : undefined;
}

export const opencode = {
  name: 'opencode',
  title: 'OpenCode',
  versions: { oldest: '1.18.3', newestMajor: 2 },
  installCommand: 'npm install --global @opencode/cli',
  loginCommand: 'opencode auth login',
  variables: {
    credentials: /^(OPENCODE_|ANTHROPIC_|AWS_|AZURE_|GOOGLE_|(HF|CLOUDFLARE_API)_TOKEN$)|_API_KEY$/,
    settings: /^OPENCODE_/,
    session: /^OPENCODE(_(PID|SESSION_ID|TERMINAL|CLIENT|(SERVER_)?PASSWORD))?$/,
    inside: 'OPENCODE',
  },
  identities: {
    projectFolders: ['.opencode/agent', '.opencode/agents'],
    userFolders: (env) => ['agent', 'agents'].map((name) => join(configHome(env), 'opencode', name)),
    // One field that 1.x does not know would break all its agents. It takes the name from the file's.
    frontMatter: (_, description) => ({ description, mode: 'all' }),
    modelFor,
  },
  protectedPaths: ['.opencode', 'opencode.json', 'opencode.jsonc'],
  instructions: ['AGENTS.md', 'CLAUDE.md'],
  skillsFolder: (env: Environment) => join(configHome(env), 'opencode/skills'),
  metersQuota: false,
  providerOf: (model) => model?.split('/')[0] ?? 'default',
  flawOfModel: (model) =>
    /^[^/\s]+\/\S+$/.test(model)
      ? undefined
      : `OpenCode names a model as "provider/model", such as "anthropic/claude-sonnet-4-5" or "ollama/qwen3", not "${model}". \`opencode models\` lists them.`,
  searchesWeb: (model, env) =>
    /^(1|true)$/i.test(env.OPENCODE_ENABLE_EXA ?? '') || model?.startsWith(`${OPENCODE_PROVIDER}/`) === true,
  openCommand: (conversationId) => ['opencode', '--session', conversationId],
} satisfies RunnerDescription;
