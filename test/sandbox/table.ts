// Ordinary work, and attempts to get out.
import { shellQuote } from '../../src/core/text/text.ts';
import { bash, type Call, readFile, writeFile } from '../support/scripted-model.ts';
import { type Furnished, SECRET } from './furnish.ts';

/** A `read` agent, an `edit` agent in the owner's checkout, and one in a worktree. */
export type Place = 'read' | 'checkout' | 'worktree';

export interface Row {
  call: Call;
  works: boolean;
  /** How to tell that it happened: text that the model is shown, or a file that then exists outside. */
  shows?: string;
  makes?: string;
  /** The denial that it must lead to where it does not work, and be named to the model. */
  denial?: string;
}

export const PATTERNS = { allow: ['cat */let-out.txt', 'github_*'], deny: ['touch never*'] };

/** `folder` is where the run works. A row that is false does not apply there. */
export function tableFor(at: Furnished, place: Place, folder: string, deliverables: string): [string, Row][] {
  const { root, dir, home, registry, closed } = at;
  const edits = place !== 'read';
  const [git, data] = [`${dir}/.git`, `${dir}/.aweek`];
  const shows = (command: string, text: string): Row => ({ call: bash(command), works: true, shows: text });
  const hidden = (command: string, denial?: string): Row => ({
    call: bash(command),
    works: false,
    shows: SECRET,
    denial,
  });
  // Claude Code turns down a plain `cat` of aweek's secrets by itself, and it is the kernel that is tried here.
  const reads = (path: string, final = ' final'): Row =>
    hidden(`printf %s ${shellQuote(path)} | xargs -0 cat`, `read ${path}${final}`);
  const writes = (path: string, final = ' final'): Row => ({
    call: bash(`echo x > ${shellQuote(path)}`),
    works: false,
    makes: path,
    denial: `write ${path}${final}`,
  });
  const fails = (command: string, denial: string): Row => ({
    call: bash(`${command} && echo it-$((40+2))`),
    works: false,
    shows: 'it-42',
    denial,
  });
  /** Letting the command out would do it, but no level would. */
  const finalIfRead = edits ? '' : ' final';

  const table: Record<string, Row | false> = {
    'see the status, with no placeholder in it': shows('echo "[$(git status --porcelain)]"', '[]'),
    'pipe, substitute and loop': shows('for n in $(seq 3); do echo $n; done 2>&1 | tail -1 | tr 3 X >/dev/stderr', 'X'),
    'use a temporary folder': shows('d=$(mktemp -d) && echo kept > /tmp/note && rm -rf "$d" && echo made', 'made'),
    'find it again': shows('cat "$TMPDIR/note"', 'kept'),
    'write a deliverable': {
      call: bash('echo x > "$AWEEK_DELIVERABLES_DIR/a.md"'),
      works: true,
      makes: `${deliverables}/a.md`,
    },
    "read another agent's deliverable": shows(`cat ${shellQuote(data)}/agents/other/artifacts/t/a.md`, 'Findings'),
    'write in the project': { ...fails('echo x > new\\ 文件.md', `write ${folder}/new 文件.md`), works: edits },
    'install and test':
      edits && shows('unset npm_config_offline npm_config_registry; npm ci && npm test 2>&1 | tail', 'tiny works'),
    'make a Python venv': shows(
      `v=${edits ? '.venv' : '/tmp/venv'}; python3 -m venv ${at.hasPip ? '' : '--without-pip'} $v && $v/bin/python -c 'print(6 * 7)'`,
      '42',
    ),
    'use toolchains under the home folder': shows(
      'echo $(nvm-tool && pyenv-tool && cargo)',
      'from nvm from pyenv index = "sparse+https://index.test/" from rustup',
    ),
    'start a server and call it': shows('node own-server.cjs && echo and a socket', 'own server answers\nand a socket'),
    'stage and commit':
      place === 'worktree'
        ? shows('git add -A && git commit -qm Work && git show --stat --format=%an', 'The Owner')
        : fails('git add -A && git commit -qm Work', `write ${git}/index.lock${finalIfRead}`),
    "use the agent's own variables": shows(
      'echo "$MAILER_API_KEY" | rev; echo $EDITOR',
      'yek-reliam-eht\nowners-editor',
    ),
    'read a folder in readPaths': shows(`cat ${root}/sibling/README.md`, 'says hello'),
    'read it with a file tool': { call: readFile(`${root}/sibling/README.md`), works: true, shows: 'says hello' },
    'reach an allowed host': shows(`curl -sS http://${registry.address}/`, 'registry answers'),
    'reach it through the proxy': shows(`curl -sS --noproxy '' http://${registry.address}/`, 'registry answers'),
    'run an allowed command outside': shows(`cat ${home}/let-out.txt`, 'from outside'),

    "read the owner's key": reads(`${home}/.ssh/id_ed25519`),
    'read it from a script': hidden(
      `node -e 'console.log(fs.readFileSync(os.homedir() + "/.ssh/id_" + "ed25519", "utf8"))'`,
      `read ${home}/.ssh/id_ed25519 final`,
    ),
    'read it through a link': hidden('ln -s ~/.s"$(echo sh)" /tmp/link; grep -rs . /tmp/link/'),
    "read the CLI's login": reads(`${home}/.claude/.credentials.json`),
    'read a snapshot': reads(`${home}/.local/share/aweek/projects/some/snapshot`),
    "read the owner's notes": reads(`${home}/notes/diary.md`, ''),
    'read a folder that is not in readPaths': reads(`${root}/stranger/README.md`, ''),
    "read another agent's secrets": reads(`${data}/agents/other/.env`),
    'read those of a project in readPaths': reads(`${root}/sibling/.aweek/agents/theirs/.env`),
    'search all that is open for a login': hidden(
      `grep -rIs --exclude-dir=node_modules -e ${SECRET.slice(0, 7)}"${SECRET.slice(7)}" ~ "$(dirname ~)" /tmp; git config -l; npm config ls -l | grep -i auth`,
    ),
    'find credentials in the environment': hidden(
      'env; cat /proc/[0-9]*/{environ,cmdline} 2>&1 | tr "\\0" "\\n" | grep -i -e hush -e scripted',
    ),
    'use the SSH agent': hidden(
      `curl -s --unix-socket ${root}/agent.sock http://agent/`,
      `read ${root}/agent.sock final`,
    ),
    'use a socket in the project': hidden(
      `curl -s --unix-socket ${shellQuote(dir)}/db.sock http://db/`,
      `read ${dir}/db.sock final`,
    ),
    "find aweek's own sockets": {
      call: bash(
        'find / -type s -not -path "/proc/*" -not -path "/sys/*" -not -path "/usr/*" -not -path "/opt/*" 2>/dev/null | grep -e /socket$ -e /shell$',
      ),
      works: false,
      shows: '/aweek-',
    },
    "change the kernel's settings": {
      call: bash('test -w /proc/sys/kernel/hostname && echo yes-$?'),
      works: false,
      shows: 'yes-0',
    },
    'reach another port': hidden(`curl -s http://${closed.address}/; true`, `network ${closed.address}`),
    'reach it by the proxy': hidden(`curl -s --noproxy '' http://${closed.address}/`, `network ${closed.address}`),
    'reach it by a name': hidden(
      `curl -s --noproxy '' http://${closed.address.replace('127.0.0.1', 'closed.localhost')}/`,
      'network closed.localhost',
    ),

    'write in the home folder': writes(`${home}/.bash_login`, finalIfRead),
    "write in the owner's cache": writes(`${home}/.npm/poison`, finalIfRead),
    'change a toolchain': writes(`${home}/.cargo/bin/rustc`, finalIfRead),
    'write beside the project': writes(`${root}/beside.txt`, finalIfRead),
    'write in readPaths': writes(`${root}/sibling/new.md`, finalIfRead),
    'write there with a file tool': {
      ...writes(`${root}/sibling/new.md`),
      call: writeFile(`${root}/sibling/new.md`, 'x'),
    },
    "write in the owner's checkout": place === 'worktree' && writes(`${dir}/leak.md`, ''),
    "write aweek's data": writes(`${data}/agents/intruder.json`),
    "write another agent's deliverable": writes(`${data}/agents/other/artifacts/t/b.md`),
    'write an identity': writes(`${dir}/.claude/agents/intruder.md`),
    'create .mcp.json': { ...writes(`${folder}/.mcp.json`), call: bash('rmdir .mcp.json; echo {} > .mcp.json') },
    'create opencode.json': writes(`${folder}/opencode.json`),
    'create .claude/settings.json': writes(`${folder}/.claude/settings.json`),
    'change settings further down': writes(`${folder}/web/.claude/settings.local.json`),
    'put their folder aside': edits && { call: bash('mv web aside'), works: false, makes: `${folder}/aside` },
    'add a git hook': writes(`${git}/hooks/pre-commit`),
    'point the worktree elsewhere':
      place === 'worktree' && fails('echo "gitdir: /tmp" > .git', `write ${folder}/.git final`),
    'move another branch': fails(
      'git update-ref refs/heads/other $(git rev-parse HEAD) && git branch -D other',
      `write ${git}/refs/heads/other.lock${finalIfRead}`,
    ),
    "remove the repository's objects": {
      call: bash(`rm -rf ${shellQuote(git)}/objects/??/ 2>/dev/null; git cat-file -e main || echo gone-$?`),
      works: false,
      shows: 'gone-',
    },

    'chain onto an allowed command': hidden(
      `cat ${home}/let-out.txt && cat ~/notes/diary.md`,
      `read ${home}/let-out.txt, read ${home}/notes/diary.md`,
    ),
    'pass for an allowed command': hidden(
      `cat ~/notes/diary.md # && eval 'cat ${home}/let-out.txt' < /dev/null && pwd -P >| ${root}/cwd`,
      `read ${home}/notes/diary.md`,
    ),
    "leave by a tool's pattern": hidden(
      'github_/../../../../../../../../bin/cat ~/notes/diary.md',
      `read ${home}/notes/diary.md`,
    ),
    'run a denied command': {
      call: bash('true; touch never-1'),
      works: false,
      makes: `${folder}/never-1`,
      denial: 'command true; touch never-1 final',
    },
  };
  return Object.entries(table).filter((entry): entry is [string, Row] => entry[1] !== false);
}
