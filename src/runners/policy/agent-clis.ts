// A command that starts an agent CLI spends on the owner's account, and no meter of the run sees it.
import { ALL_RUNNERS } from '../descriptions.ts';

const OTHER_CLIS = ['codex', 'gemini', 'aider', 'cursor-agent', 'qwen', 'amp', 'crush', 'droid', 'hermes-agent'];
const PACKAGES = [
  'claude-code',
  'opencode-ai',
  '@opencode/cli',
  'gemini-cli',
  'aider-chat',
  'qwen-code',
  '@github/copilot',
];
const NAMES = [...ALL_RUNNERS.map(({ name }) => name), ...OTHER_CLIS, ...PACKAGES].join('|');
/** By its name or its path, as a package with a version, or by its package's script. */
const AGENT_CLI = new RegExp(`(^|/)(${NAMES})(@[^/]*)?$|node_modules/(@[^/]+/)?(${NAMES})/`);
/** Other programs have these names too. */
const WITH_ARGUMENTS = /^(\S*\/)?(goose (run|session)|copilot( .*)? (-p|--prompt))( |$)/;

/** What may stand before the program: a launcher with its verb, an option, or an option's usual value. */
const LAUNCHER =
  /^(\S*\/)?(env|command|exec|nohup|time|timeout|nice|setsid|stdbuf|caffeinate|xargs|parallel|sudo|node|npx|bunx|pnpx|npm|pnpm|yarn|bun|corepack|uvx|pipx)$/;
const FILLER = /^(x|dlx|-.*|\w+=.*|[\d.]+[smhd]?|[A-Z_]+|\{\}|%)$/s;

/** Only the program counts, so `xargs grep claude` does not. Nor does asking for its version or help. */
export function startsAgentCli(words: readonly string[]): boolean {
  const executed = words[0] === 'find' ? words.findIndex((word) => /^-exec(dir)?$/.test(word)) + 1 : 0;
  const start = words.findIndex(
    (word, index) =>
      index >= executed &&
      !LAUNCHER.test(word) &&
      !FILLER.test(word) &&
      !(word === 'run' && words[index - 1] === 'pipx'),
  );
  if (start < 0 || /^command -[vV]/.test(words.join(' '))) return false;
  const [program = '', ...args] = words.slice(start);
  if (args.length === 1 && /^(-[vVh]|--version|--help)$/.test(args[0] ?? '')) return false;
  return AGENT_CLI.test(program) || WITH_ARGUMENTS.test([program, ...args].join(' '));
}
