// Each shell's script only passes the typed words to `aweek __complete`, so it never goes out of date.

import type { CommandUnknownOpts, Option } from '@commander-js/extra-typings';
import { Settings } from '../../core/config.ts';
import { loadModule, MODULE_NAMES } from '../../skills/registry.ts';
import { agentSlugs } from '../../store/records/agents.ts';
import { crossing } from '../crossing.ts';
import { Session } from '../session.ts';
import { print } from '../terminal.ts';

const SCRIPTS = {
  bash: `_aweek() {
  local IFS=$'\\n'
  COMPREPLY=($(aweek __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _aweek aweek`,
  zsh: `_aweek() {
  local -a found
  found=(\${(f)"$(aweek __complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _aweek aweek`,
  fish: `function __aweek_complete
  set -l words (commandline -opc)
  set -l current (commandline -ct)
  set -l found (aweek __complete -- $words[2..] "$current" 2>/dev/null)
  if set -q found[1]; printf '%s\\n' $found; else; __fish_complete_path "$current"; end
end
complete -c aweek -f -a '(__aweek_complete)'`,
};

export function printScript(shell: keyof typeof SCRIPTS): void {
  print(SCRIPTS[shell]);
}

/** What an argument or an option's value can be follows from its name, such as `<task|agent>`. */
async function valuesOf(cli: Session, names: string, operands: string[]): Promise<string[]> {
  const sources: Record<string, () => string[] | Promise<string[]>> = {
    agent: async () =>
      crossing.call ? (await cli.aweek.summary.team()).agents.map(({ slug }) => slug) : agentSlugs(cli.project),
    task: async () => {
      const [{ tasks }, { items }] = await Promise.all([cli.aweek.calendar.week(), cli.aweek.inbox.list()]);
      return [...tasks.map(({ id }) => id), ...items.flatMap(({ taskId }) => taskId ?? [])];
    },
    week: () => ['this', 'next', 'last'],
    setting: () => Object.keys(Settings.properties),
    module: () => MODULE_NAMES,
    fn: async () => Object.keys(await loadModule(operands[0] ?? '')),
  };
  // Outside a project there is nothing to offer, and a key press is no place for an error.
  const found = await Promise.allSettled(names.split('|').map(async (name) => (await sources[name]?.()) ?? []));
  return found.flatMap((each) => (each.status === 'fulfilled' ? each.value : []));
}

export async function complete(program: CommandUnknownOpts, words: string[]): Promise<void> {
  const current = words.pop() ?? '';
  const help = program.createHelp();
  const optionsOf = (each: CommandUnknownOpts): Option[] => [...help.visibleOptions(each), ...program.options];
  let command = program;
  let option: Option | undefined;
  const operands: string[] = [];
  for (const word of words) {
    const subcommand =
      operands.length === 0 && command.commands.find((each) => [each.name(), each.alias()].includes(word));
    if (option) option = undefined;
    else if (word.startsWith('-'))
      option = optionsOf(command).find(({ long, short, required }) => required && [long, short].includes(word));
    else if (subcommand) command = subcommand;
    else operands.push(word);
  }

  const named = words.lastIndexOf('--project-dir');
  const cli = new Session({ projectDir: named < 0 ? undefined : words[named + 1] });
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[operands.length] ?? (last?.variadic ? last : undefined);
  const candidates = async (): Promise<string[]> => {
    if (option) return option.argChoices ?? valuesOf(cli, /<(.*)>/.exec(option.flags)?.[1] ?? '', operands);
    if (current.startsWith('-')) return optionsOf(command).flatMap(({ long }) => long ?? []);
    const subcommands = operands.length === 0 ? help.visibleCommands(command).map((each) => each.name()) : [];
    return [...subcommands, ...(argument?.argChoices ?? (await valuesOf(cli, argument?.name() ?? '', operands)))];
  };
  // A file's name can be anything, and the shell would put it on the command line unquoted.
  print([...new Set(await candidates())].filter((word) => word.startsWith(current) && /^[\w-]+$/.test(word)));
}
