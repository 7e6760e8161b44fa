import { examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

export function addExecCommand(program: Program): void {
  program
    .command('exec')
    .description('Call an operation with JSON, for scripts')
    .argument('[module]', 'left out, the modules are listed')
    .argument('[fn]', "left out, the module's functions are listed")
    .argument('[json]', 'the input')
    .option('--input-json <file>', 'read the input from a file, or from stdin with -')
    .helpOption(false)
    .option('-h, --help', "show help, or a function's input schema")
    .addHelpText(
      'after',
      examples(
        'aweek exec plan',
        'aweek exec plan approve --help',
        `aweek exec plan approve '{"agent":"writer"}'`,
        'aweek exec plan adjust --input-json changes.json',
      ),
    )
    .action(
      withSession(async (cli, module, name, json, { inputJson, help }, command) => {
        if (module === undefined && help) return command.outputHelp();
        const { callOperation, describeOperation, listFunctions, listModules } = await import('./exec.ts');
        if (module === undefined) return listModules();
        if (name === undefined && inputJson === undefined) return listFunctions(module);
        if (help) return describeOperation(module, name ?? '');
        await callOperation(cli, module, name ?? '', { json, file: inputJson });
      }),
    );
}
