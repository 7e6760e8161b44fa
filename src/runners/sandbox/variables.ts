// The environment of a confined command: the run's, without the model's credentials and the owner's own secrets.
import { join } from 'node:path';
import type { RunnerName } from '../../core/fields.ts';
import { secretsIn } from '../../core/secrets/rule.ts';
import type { Environment } from '../../files/environment.ts';
import { configHome } from '../../files/home.ts';
import { isRunnerVariable } from '../descriptions.ts';
import type { TurnRequest } from '../runner.ts';
import { textOf } from './tool-settings.ts';

type Request = Pick<TurnRequest, 'env' | 'ownVariables' | 'model' | 'folder'>;

const CLI_VARIABLE = /^(ANTHROPIC_|CLAUDE_|OPENCODE|AWS_BEARER_TOKEN_BEDROCK$)/;
/** OpenCode takes any of these that it finds as a provider's key. */
const PROVIDER_KEY =
  /^(OPENAI|OPENROUTER|GEMINI|GOOGLE_GENERATIVE_AI|AZURE|AZURE_OPENAI|GROQ|MISTRAL|XAI|DEEPSEEK|TOGETHER|FIREWORKS|CEREBRAS|MOONSHOT|ZHIPU|DASHSCOPE|MINIMAX|AI_GATEWAY)_API_KEY$/;
/** The sandbox has its own proxy and temporary folder. */
const REPLACED = /^((https?|all|no|ftp|grpc)_proxy|npm_config_(https_|no)?proxy|TMP|TEMP|PWD|OLDPWD|BASH_ENV)$/i;
/** These lead to the owner's session, which is out of reach. */
const SESSION_VARIABLE = /^(SSH_|GPG_|DBUS_|DOCKER_|XDG_RUNTIME_DIR$|(WAYLAND_)?DISPLAY$|GIT_(SSH|ASKPASS|CONFIG))/;

/** The variables from which OpenCode's settings take a key. */
function namedAsKeys({ env, folder }: Request): string[] {
  const folders = [join(configHome(env), 'opencode'), folder, join(folder, '.opencode')];
  const files = folders.flatMap((each) => [join(each, 'opencode.json'), join(each, 'opencode.jsonc')]);
  const texts = [...files, env.OPENCODE_CONFIG ?? ''].map((file) => textOf(file));
  const all = [...texts, env.OPENCODE_CONFIG_CONTENT].join();
  return [...all.matchAll(/"(?:apiKey|authToken)"\s*:\s*"\{env:(\w+)\}"/g)].map(([, name = '']) => name);
}

function isModelCredential(runner: RunnerName, request: Request): (name: string) => boolean {
  const { env, model = '' } = request;
  const provider = runner === 'opencode' ? (model.split('/')[0] ?? '') : '';
  const named = runner === 'opencode' ? namedAsKeys(request) : [];
  const onBedrock = provider.includes('bedrock') || Boolean(env.CLAUDE_CODE_USE_BEDROCK);
  const onVertex = provider.includes('vertex') || Boolean(env.CLAUDE_CODE_USE_VERTEX);
  const own = provider.toUpperCase().replace(/\W/g, '_');
  return (name) =>
    CLI_VARIABLE.test(name) ||
    (runner === 'opencode' && PROVIDER_KEY.test(name)) ||
    [...named, `${own}_API_KEY`].includes(name) ||
    (onBedrock && name.startsWith('AWS_')) ||
    (onVertex && name === 'GOOGLE_APPLICATION_CREDENTIALS') ||
    (provider === 'huggingface' && name === 'HF_TOKEN');
}

export function commandVariables(runner: RunnerName, request: Request): Environment {
  const isOfModel = isModelCredential(runner, request);
  const all = Object.entries(request.env).flatMap(([name, value]) => (value === undefined ? [] : { name, value }));
  const modelKeys = all
    .filter(({ name }) => isOfModel(name))
    .flatMap((each) => secretsIn({ ...each, isInherited: true }));
  const isWithheld = ({ name, value }: { name: string; value: string }): boolean => {
    if (isOfModel(name) || REPLACED.test(name)) return true;
    // A short key is a dummy for a local model, and may be any word.
    if (modelKeys.some((key) => key.length >= 12 && value.includes(key))) return true;
    if (request.ownVariables?.includes(name) || /^(PATH|HOME|AWEEK_\w+_(ID|DIR))$/.test(name)) return false;
    const isSecret = secretsIn({ name, value, isInherited: true }).length > 0;
    return isSecret || isRunnerVariable('credentials', name) || SESSION_VARIABLE.test(name);
  };
  return Object.fromEntries(all.filter((each) => !isWithheld(each)).map(({ name, value }) => [name, value]));
}
