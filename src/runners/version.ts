// Which version of a CLI is installed, and whether aweek supports it.
import type { RunnerName } from '../core/fields.ts';
import type { Environment } from '../files/environment.ts';
import { findOnPath } from '../process/path.ts';
import { askCli } from './cli.ts';
import { RUNNERS } from './descriptions.ts';

export interface Installation {
  path: string;
  version?: string;
  /** Why aweek cannot drive it, and what to install. */
  unfit?: string;
}

export async function versionOf(program: string, env: Environment, folder: string): Promise<string | undefined> {
  return /\d+\.\d+\.\d+\S*/.exec((await askCli([program, '--version'], env, folder)).stdout)?.[0];
}

/** Undefined when the CLI is not on the environment's PATH. */
export async function inspectCli(
  name: RunnerName,
  env: Environment,
  folder: string,
): Promise<Installation | undefined> {
  const path = findOnPath(name, env);
  if (!path) return undefined;
  const version = await versionOf(path, env, folder);
  return { path, version, unfit: flawOfVersion(name, version) };
}

/** Builds from source call themselves 0.0.0, and are tried as they are. */
function isOlder(version: string, other: string): boolean {
  return !version.startsWith('0.0.0') && version.localeCompare(other, 'en', { numeric: true }) < 0;
}

/** What does not work on a version that aweek otherwise supports. */
export function gapsOfVersion(name: RunnerName, version = '0.0.0'): string | undefined {
  const { title, versions } = RUNNERS[name];
  const { gapsBelow } = versions;
  return gapsBelow && isOlder(version, gapsBelow.version)
    ? `${title} ${version} works, but ${gapsBelow.gaps}.`
    : undefined;
}

export function majorOf(version: string): number {
  return Number.parseInt(version, 10);
}

export function flawOfVersion(name: RunnerName, version: string | undefined): string | undefined {
  const { title, versions } = RUNNERS[name];
  if (version === undefined) return `\`${name} --version\` gives no version. ${whatToInstall(name)}`;
  if (isOlder(version, versions.oldest)) return `${title} ${version} is too old. ${whatToInstall(name)}`;
  const tooNew = majorOf(version) > (versions.newestMajor ?? Infinity);
  return tooNew ? `${title} ${version} is newer than this aweek knows. ${whatToInstall(name)}` : undefined;
}

export function whatToInstall(name: RunnerName): string {
  const { title, versions, installCommand } = RUNNERS[name];
  const { oldest, newestMajor } = versions;
  const [range, tag] = newestMajor ? [`to ${newestMajor}.x`, newestMajor] : ['or later', 'latest'];
  return `Install ${title} ${oldest} ${range}: run \`${installCommand}@${tag}\`.`;
}
