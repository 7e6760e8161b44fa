// What the rest of aweek may know about an agent CLI. Every tick reads descriptions, so they import next to nothing.
import type { RunnerName } from '../core/fields.ts';
import type { Environment } from '../files/environment.ts';

export interface Plugin {
  name: string;
  root: string;
  isEnabled: boolean;
  /** Its agents' files, and folders of them. */
  agentPaths: string[];
}

export interface RunnerDescription {
  /** Also the name of its program. */
  name: RunnerName;
  title: string;
  versions: {
    /** The oldest that aweek can drive. */
    oldest: string;
    /** The newest major version that aweek will try. */
    newestMajor?: number;
    /** Versions below this one work, but with the gaps named. */
    gapsBelow?: { version: string; gaps: string };
  };
  installCommand: string;
  loginCommand: string;
  /** How to log in where the system's keychain cannot be reached, as under launchd. */
  loginWithoutKeychain?: string;
  variables: {
    /** Those that choose who is billed. */
    credentials: RegExp;
    /** Those that configure it. A scheduled job keeps the ones that hold no secret. */
    settings: RegExp;
    /** Those that it sets for the commands of a session, which a run must not inherit. */
    session: RegExp;
    /** Set in every command that it runs. */
    inside: string;
  };
  identities: {
    /** Relative to the project. A new identity goes into the first. */
    projectFolders: readonly [string, ...string[]];
    userFolders(env: Environment): string[];
    frontMatter(slug: string, description: string): Record<string, string>;
    /** Those installed for the user or for this project. */
    plugins?(env: Environment, projectDir: string): Plugin[];
    /** Its name for the model that a file names, if it can use it. `usual` is the project's model on this runner. */
    modelFor(written: string, usual: string | undefined): string | undefined;
  };
  /** Its settings in a project, which no run may change. */
  protectedPaths: readonly string[];
  /** The project's instructions, of which it reads the first that is there. It reads none in a sealed run. */
  instructions: readonly string[];
  /** A file of the owner's own instructions that it reads in its folder and those above, and that is kept out of git. */
  personalInstructions?: string;
  /** Set when it cannot load aweek's plugin, and needs the skills copied to this folder instead. */
  skillsFolder?(env: Environment): string;
  /** Whether it can tell how much of a subscription is used. */
  metersQuota: boolean;
  /** Who serves the model. Agents with one provider and one credential share their outages. */
  providerOf(model: string | undefined): string;
  /** Why it could never run a model of this name. */
  flawOfModel(model: string): string | undefined;
  /** Whether a run can search the web without the setting `webSearch`. */
  searchesWeb(model: string | undefined, env: Environment): boolean;
  /** The interactive command with which the owner takes a conversation over. */
  openCommand(conversationId: string): string[];
}
