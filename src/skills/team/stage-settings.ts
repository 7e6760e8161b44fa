// Staging a team's settings.yaml, as `aweek config` would one setting at a time.
import { DEFAULT_SETTINGS } from '../../core/config.ts';
import { changeSetting, settingNamed } from '../config/operations.ts';
import type { Current } from './current.ts';
import { blaming, SETTINGS_PATH } from './layout.ts';
import { RESULT_LISTS, SettingsFile } from './schemas.ts';
import type { Stage } from './stage.ts';
import { idOfRoutine } from './stage-routines.ts';

/** A setting that the file leaves out has its default. The zone and the runner have none, and stay. */
export function stageSettings({ tx, source, border }: Stage, { settings }: Current): void {
  if (!source.team.settings) return;
  const wanted = { ...DEFAULT_SETTINGS, timeZone: settings.timeZone, runner: settings.runner, ...source.team.settings };
  const changes = Object.entries(border.editOf(settings, wanted)).filter(([key]) => key in SettingsFile.properties);
  for (const [key, value] of changes)
    blaming(`${source.label}/${SETTINGS_PATH}`, () => changeSetting(tx, settingNamed(key), value));
}

/** A routine has no id until it is staged, so the settings that name routines are finished afterwards. */
export function stageResultLists({ tx, source }: Stage, ids: ReadonlyMap<string, string>): void {
  for (const key of RESULT_LISTS) {
    const list = source.team.settings?.[key];
    const toId = (item: string): string => (item.includes('/') ? idOfRoutine(item, ids) : item);
    if (list) blaming(`${source.label}/${SETTINGS_PATH}`, () => changeSetting(tx, key, list.map(toId)));
  }
}
