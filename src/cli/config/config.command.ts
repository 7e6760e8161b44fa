import { examples, withSession } from '../define.ts';
import { given } from '../given.ts';
import type { Program } from '../global-options.ts';

export function addConfigCommand(program: Program): void {
  program
    .command('config')
    .description("Show or change the project's settings")
    .argument('[setting]', 'left out, all are listed')
    .argument('[value]', 'its new value, or default')
    .option('--edit', 'ask for the new value')
    .addHelpText(
      'after',
      examples(
        'aweek config',
        'aweek config timeZone Europe/Berlin',
        'aweek config heartbeatIntervalSec 5m',
        'aweek config teamTokenLimit 10M --yes',
        'aweek config model default',
      ),
    )
    .action(
      withSession(async (cli, name, typed, { edit }) => {
        const { findSetting, readValue } = await import('./values.ts');
        const { changeLines, settingLines, settingTable, shownValue } = await import('./view.ts');
        const all = await cli.aweek.config.show();
        const setting = given(name, (each) => findSetting(all.settings, each));
        if (!setting) return cli.show(all, ({ settings }) => settingTable(settings));
        if (typed === undefined && !edit) return cli.show(setting, settingLines);

        const { key } = setting;
        const { askFor } = await import('../asked.ts');
        const value = readValue(key, typed ?? (await askFor(cli, 'value', "the setting's name")));
        const wanted = shownValue(key, value ?? setting.default);
        const confirmed = await cli.confirm(`This changes ${key} from ${shownValue(key, setting.value)} to ${wanted}.`);
        const result = await cli.progress('Saving', () => cli.aweek.config.edit({ key, value, confirmed }));
        cli.show(result, (change) => changeLines(key, change));
      }),
    );
}
