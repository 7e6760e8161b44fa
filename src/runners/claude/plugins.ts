// The plugins that `claude plugin install` has installed, and where each keeps its agents.
import { realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { MEBIBYTE, parseJson, readTextFile } from '../../files/text-file.ts';
import type { Plugin } from '../description.ts';

type Json = Record<string, unknown>;

const objectOf = (value: unknown): Json => (typeof value === 'object' && value !== null ? { ...value } : {});
const textsOf = (value: unknown): string[] => [value].flat().filter((each) => typeof each === 'string');

function readObject(file: string): Json {
  const text = readTextFile(file, 16 * MEBIBYTE);
  return text === undefined ? {} : objectOf(parseJson(text, file, 'Fix it, or install the plugins again.'));
}

/** One plugin's damaged manifest, or a damaged settings file, must not hide the others. */
function readOrEmpty(file: string): Json {
  try {
    return readObject(file);
  } catch {
    return {};
  }
}

function isSameFolder(one: string, other: string): boolean {
  try {
    return realpathSync(one) === realpathSync(other);
  } catch {
    return false;
  }
}

/** Older versions do not copy the marketplace's entry into the record of the install. */
function marketplaceEntry(home: string, name: string, marketplace: string): Json {
  const known = readOrEmpty(join(home, 'plugins/known_marketplaces.json'));
  const [folder] = textsOf(objectOf(known[marketplace]).installLocation);
  const { plugins } = folder ? readOrEmpty(join(folder, '.claude-plugin/marketplace.json')) : { plugins: [] };
  return objectOf([plugins].flat().find((entry) => objectOf(entry).name === name));
}

export function installedPlugins(home: string, projectDir: string): Plugin[] {
  const settings = [home, join(projectDir, '.claude')].map((folder) => join(folder, 'settings.json'));
  const enabled = Object.fromEntries(
    [...settings, join(projectDir, '.claude/settings.local.json')].flatMap((file) =>
      Object.entries(objectOf(readOrEmpty(file).enabledPlugins)),
    ),
  );
  const installed = objectOf(readObject(join(home, 'plugins/installed_plugins.json')).plugins);
  return Object.entries(installed).flatMap(([id, records]): Plugin[] => {
    const installs = [records].flat().map(objectOf);
    const install =
      installs.find(({ projectPath }) => typeof projectPath === 'string' && isSameFolder(projectPath, projectDir)) ??
      installs.find(({ projectPath }) => projectPath === undefined);
    const [root] = textsOf(install?.installPath);
    if (!install || !root) return [];
    const [name = id, marketplace = ''] = id.split('@');
    const { agents = 'agents' } = readOrEmpty(join(root, '.claude-plugin/plugin.json'));
    const entry = objectOf(install.entryDeclarations ?? marketplaceEntry(home, name, marketplace));
    const paths = [...textsOf(agents), ...textsOf(entry.agents)].map((path) => resolve(root, path));
    const agentPaths = paths.filter((path) => `${path}/`.startsWith(`${resolve(root)}/`));
    return [{ name, root, isEnabled: enabled[id] !== false, agentPaths }];
  });
}
