// The shell script that every scheduler starts. It gives the job the same environment whoever starts it,
// finds a Node that works, and complains when it cannot go on.
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { shellQuote } from '../core/text/text.ts';
import { homeOf } from '../files/home.ts';
import type { Job } from './job.ts';
import { currentCopy } from './places.ts';
import { runTool } from './tool.ts';

const LOG_LIMIT_BYTES = 1024 * 1024;

/** Where Node turns up again after a version manager or Homebrew has replaced it. */
const NODE_PLACES = [
  '"$(command -v node)"',
  '"$HOME"/.nvm/versions/node/*/bin/node',
  '"$HOME"/.local/share/fnm/aliases/default/bin/node',
  '"$HOME/Library/Application Support"/fnm/aliases/default/bin/node',
  '"$HOME"/.local/share/mise/installs/node/*/bin/node',
  '"$HOME"/.asdf/installs/nodejs/*/bin/node',
  '"$HOME"/.volta/bin/node',
  '/opt/homebrew/bin/node',
  '/usr/local/bin/node',
];

const NODE_IS_RECENT =
  'const [major, minor] = process.versions.node.split("."); process.exit(major * 1000 + +minor >= 20019 ? 0 : 1)';

export function pidFileOf(job: Job): string {
  return job.launcher.replace(/\.sh$/, '.pid');
}

export function launcherScript(job: Job, env: Record<string, string>, node: string, flags: string[] = []): string {
  const variables = Object.entries(env).filter(([name]) => name !== 'PATH' && name !== 'SSH_AUTH_SOCK');
  const command = [
    `env -i "PATH=$PATH:$(dirname "$node")" \${TMPDIR:+"TMPDIR=$TMPDIR"} \${agent:+"SSH_AUTH_SOCK=$agent"}`,
    ...variables.map(([name, value]) => shellQuote(`${name}=${value}`)),
    `"$node" "$copy/dist/bin/aweek.js" ${job.kind} --project-dir "$project" ${flags.map(shellQuote).join(' ')}`,
  ].join(' \\\n  ');
  const start =
    job.kind === 'heartbeat'
      ? `# In the background, so that the scheduler never drops a wake because a tick is still running.\n${command}</dev/null >>"$log" 2>&1 &`
      : `echo $$ >${shellQuote(pidFileOf(job))}\nexec ${command} </dev/null >>"$log" 2>&1`;
  // The heartbeat itself tells the owner that the data has vanished, and how to restore it.
  const orHasBackup = job.kind === 'heartbeat' && job.backupNote ? ` || [ -f ${shellQuote(job.backupNote)} ]` : '';
  const installing = job.kind === 'work' ? '"aweek work --install" again' : '"aweek service install" in the project';
  return `#!/bin/sh
# Written by aweek, which replaces it at an install or upgrade. With "check", it prints the job's PATH and starts nothing.
export HOME=${shellQuote(homeOf(env))} PATH=${shellQuote(env.PATH ?? '')}
project=${shellQuote(job.projectDir)}
log=${shellQuote(job.log)}
mode=$1
# An SSH agent's socket moves at each login. launchd and systemd know the new place.
agent=${shellQuote(env.SSH_AUTH_SOCK ?? '')}
[ -n "$agent" ] && [ ! -S "$agent" ] && agent=\${SSH_AUTH_SOCK:-$agent}

give_up() {
  message="aweek cannot start its ${job.kind === 'heartbeat' ? 'heartbeat' : 'login service'} for $project: $1"
  printf '%s\\n' "$message" >&2
  [ "$mode" = check ] && exit 1
  printf '%s %s\\n' "$(date)" "$message" >>"$log"
  if [ -z "$(find "$log.alerted" -mtime -1 2>/dev/null)" ]; then
    touch "$log.alerted"
    osascript -e 'on run argv' -e 'display notification (item 1 of argv) with title "aweek"' -e 'end run' "$message" ||
      XDG_RUNTIME_DIR=\${XDG_RUNTIME_DIR:-/run/user/$(id -u)} notify-send aweek "$message"
  fi >/dev/null 2>&1
  exit 1
}

# Copied and emptied, because a server keeps its log open.
[ "$mode" = check ] || for file in ${shellQuote(dirname(job.log))}/*.log; do
  if [ -f "$file" ] && [ $(wc -c <"$file") -gt ${LOG_LIMIT_BYTES} ]; then
    tail -c ${LOG_LIMIT_BYTES} "$file" >"$file.1" && : >"$file"
  fi
done

{ cd "$project/.aweek"${orHasBackup}; } 2>/dev/null && cd "$project" 2>/dev/null ||
  give_up 'the project has moved or cannot be read. Run "aweek doctor" where it is now.'
copy=$(cd -P ${shellQuote(currentCopy(env))} 2>/dev/null && [ -f dist/bin/aweek.js ] && pwd) ||
  give_up 'its copy of aweek is gone. Run ${installing}.'

node=${shellQuote(node)}
if [ ! -x "$node" ]; then
  for node in ${NODE_PLACES.join(' \\\n    ')} ''; do
    [ -x "$node" ] && "$node" -e '${NODE_IS_RECENT}' 2>/dev/null && break
  done
  [ -n "$node" ] || give_up 'Node 20.19 or later was not found. Install it, then run ${installing}.'
fi
[ "$mode" = check ] && printf '%s' "$PATH:$(dirname "$node")" && exit

${start}
`;
}

/** The port that a login service's launcher was written for, if one was chosen. */
export function portOf(launcher: string): number | undefined {
  return Number(/"\$project" .*--port'? '?(\d+)/.exec(readFileSync(launcher, 'utf8'))?.[1]) || undefined;
}

/** Asks the launcher what it would do: the PATH that the job would get, or why the job cannot start. */
export async function checkLauncher(launcher: string): Promise<{ path: string } | { problem: string }> {
  const reply = await runTool('/bin/sh', [launcher, 'check'], {});
  return reply.ok ? { path: String(reply.stdout) } : { problem: reply.complaint };
}
