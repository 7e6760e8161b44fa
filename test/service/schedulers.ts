// Stand-ins for crontab, launchctl and systemctl. They keep their state in a folder and answer as the real ones do.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SCRIPTS = {
  crontab: `
[ -f "$state/denied" ] && { echo 'You are not allowed to use this program (crontab)' >&2; exit 1; }
case $1 in
  -l) cat "$state/table" 2>/dev/null || { echo 'no crontab for owner' >&2; exit 1; } ;;
  -) cat >"$state/table" ;;
esac`,
  launchctl: `
loaded="$state/loaded-\${2##*/}"
case $1 in
  bootstrap)
    [ -f "$state/no-desktop" ] && { echo 'Bootstrap failed: 125: Domain does not support specified action' >&2; exit 125; }
    loaded="$state/loaded-$(basename "$3" .plist)"
    if [ -f "$loaded" ] || rm "$state/just-out" 2>/dev/null; then echo 'Bootstrap failed: 5: Input/output error' >&2; exit 5; fi
    cp "$3" "$loaded"
    case $3 in *.probe-*) touch "$state/in-launchd"; /bin/sh "\${3%.plist}.sh"; rm "$state/in-launchd" ;; esac ;;
  bootout) rm "$loaded" 2>/dev/null || exit 3; touch "$state/just-out" ;;
  print|kickstart) [ "$2" = -k ] || [ -f "$loaded" ] || exit 113 ;;
esac`,
  systemctl: `
shift
case $1 in
  enable) touch "$state/enabled-$2" ;;
  restart) touch "$state/active-$2" ;;
  disable) rm "$state/enabled-$3" "$state/active-$3" ;;
  is-enabled|is-active) [ -f "$state/\${1#is-}-$2" ] ;;
esac`,
  loginctl: 'echo Linger=no',
  'notify-send': '',
  osascript: '',
};

export type StandIn = keyof typeof SCRIPTS;

/** Put `bin` first on PATH. A tool that is left out falls through to whatever PATH holds next. */
export function standInSchedulers(folder: string, tools = Object.keys(SCRIPTS) as StandIn[]) {
  const bin = join(folder, 'bin');
  mkdirSync(bin, { recursive: true });
  for (const tool of tools) {
    const head = `#!/bin/sh\nstate=\${0%/bin/*}\nprintf '%s\\n' "${tool} $*" >>"$state/calls"`;
    writeFileSync(join(bin, tool), `${head}\n${SCRIPTS[tool]}\n`, { mode: 0o755 });
  }
  const read = (name: string) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'latin1') : '');
  return {
    bin,
    read,
    write: (name: string, text = '') => writeFileSync(join(folder, name), text, 'latin1'),
    calls: () => read('calls').split('\n').filter(Boolean),
  };
}
