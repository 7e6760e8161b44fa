// Where the owner's keys and logins usually are. No `readPaths` opens these, even one that holds them.
import { join } from 'node:path';
import type { Environment } from '../../files/environment.ts';
import { configHome, homeOf } from '../../files/home.ts';

const IN_HOME = [
  ...['.ssh', '.gnupg', '.password-store', '.netrc', '.git-credentials', '.gitconfig', '.pgpass', '.vault-token'],
  ...['.aws', '.azure', '.kube', '.docker', '.terraform.d', '.mozilla', '.bash_history', '.zsh_history'],
  ...['.npmrc', '.yarnrc', '.yarnrc.yml', '.pypirc', '.pip', '.gem/credentials', '.m2/settings.xml'],
  ...['.cargo/credentials', '.cargo/credentials.toml', '.cargo/config.toml', '.gradle/gradle.properties'],
  ...['.claude', '.claude.json', '.codex', '.local/share/keyrings', '.local/share/aweek', '.cache/aweek'],
  ...['Library/Keychains', 'Library/Cookies', 'Library/Application Support'],
];
const IN_CONFIG = ['opencode', 'gh', 'glab-cli', 'gcloud', 'git', 'pip', 'op', 'rclone', 'google-chrome', 'chromium'];

export function keyPaths(env: Environment): string[] {
  const home = homeOf(env);
  return [
    ...IN_HOME.map((path) => join(home, path)),
    ...IN_CONFIG.map((path) => join(configHome(env), path)),
    join(env.XDG_DATA_HOME || join(home, '.local/share'), 'opencode'),
    ...[env.CLAUDE_CONFIG_DIR, env.OPENCODE_CONFIG, env.GOOGLE_APPLICATION_CREDENTIALS].flatMap((path) =>
      path?.startsWith('/') ? path : [],
    ),
  ];
}
