import { invalidInput } from '../../core/errors.ts';
import { examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';
import { addHireOptions } from './options.ts';

const isGiven = (option: unknown): boolean => option !== undefined;

export function addHireCommand(program: Program): void {
  addHireOptions(program.command('hire'))
    .description('Create an agent, or adopt subagents that you have')
    .argument('[name...]', 'subagents to adopt, or the name of a new agent')
    .addHelpText(
      'after',
      examples(
        'aweek hire',
        'aweek hire --all',
        'aweek hire reviewer tester --budget 500k',
        'aweek hire my-plugin:reviewer',
        'aweek hire reviewer --refresh',
        'aweek hire --template researcher',
        'aweek hire Writer --description "Writes the docs" --prompt-file writer.md',
      ),
    )
    .action(
      withSession(async (cli, names, options) => {
        const name = names.join(' ') || undefined;
        const onlyLists = options.template === true && !cli.interactive;
        // Without a project this throws, which it should do before anything is shown or asked.
        if (!onlyLists) await cli.aweek.config.show();
        if (options.template) return (await import('./template.ts')).hireTemplate(cli, name, options);
        if (options.all && name) throw invalidInput('--all takes no names.', 'Give names or --all, not both.');
        const { adopt, adoptOrCreate, create } = await import('./hiring.ts');
        if (options.refresh) return (await import('./limits.ts')).refresh(cli, names);
        if (options.all) return adopt(cli, { all: true }, options);
        if ([options.create, options.description, options.prompt, options.promptFile, options.slug].some(isGiven))
          return create(cli, name, options);
        if (name) return adoptOrCreate(cli, names, options);
        if (cli.interactive) return (await import('./menu.ts')).offerHire(cli, options);
        cli.show(await cli.aweek.hire.discover(), (await import('./view.ts')).foundLines);
      }),
    );
}
