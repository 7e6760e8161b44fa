// The part of a team that another project could apply.
import { DEFAULT_SETTINGS } from '../../core/config.ts';
import { AweekError } from '../../core/errors.ts';
import { instantsAfter } from '../../core/recurrence/recurrence.ts';
import { type Fields, isSame } from '../../core/team/team.ts';
import type { Context } from '../operation.ts';
import { borderOf } from './border.ts';
import type { Current } from './current.ts';
import { RESULT_LISTS, type WholeTeam } from './schemas.ts';

/** Left out, such an agent would look as if it had been deleted. */
function refuseDamage({ issues, agents }: Current): void {
  const [lost] = [...agents].find(([, { prompt }]) => !prompt) ?? [];
  const cause = issues[0]?.message ?? (lost && `The identity file of ${lost} is missing.`);
  if (cause) throw new AweekError('EBAD_FILE', cause, 'Run `aweek doctor` to see the fix. Nothing was exported.');
}

export function exportable(current: Current, context: Context): { team: WholeTeam; notes: string[] } {
  refuseDamage(current);
  const { outward } = borderOf(context);
  const notes: string[] = [];

  const running = new Map<string, boolean>();
  function runsAgain(name: string): boolean {
    const [stored, known] = [current.stored.get(name), running.get(name)];
    if (!stored || known !== undefined) return known ?? false;
    running.set(name, false);
    const runs =
      current.routines.get(name)?.after?.some(runsAgain) ??
      !instantsAfter(stored, stored.timeZone ?? context.config.timeZone, context.now).next().done;
    running.set(name, runs);
    if (!runs) notes.push(`${name} is left out, since it will never run again.`);
    return runs;
  }

  function withLiveReviewer<Value extends { reviewer?: string }>(name: string, value: Value): Value {
    if (!value.reviewer || current.agents.has(value.reviewer)) return value;
    notes.push(`The reviewer of ${name} is left out, since ${value.reviewer} was deleted.`);
    return { ...value, reviewer: undefined };
  }

  const isLive = (item: string): boolean =>
    item.includes('/') ? runsAgain(item) : current.agents.has(item) || !item.startsWith('routine-');
  const lists = RESULT_LISTS.map((key) => [key, current.settings[key]?.filter(isLive)] as const);
  const defaults: Fields = DEFAULT_SETTINGS;
  const settings = Object.entries({ ...current.settings, ...Object.fromEntries(lists) }).filter(
    ([key, value]) => !isSame(value, defaults[key]),
  );
  const agents = [...current.agents].map(([slug, agent]) => [slug, outward(withLiveReviewer(slug, agent))] as const);
  const routines = [...current.routines]
    .filter(([name]) => runsAgain(name))
    .map(
      ([name, routine]) =>
        [name, outward(withLiveReviewer(name, { ...routine, after: routine.after?.filter(runsAgain) }))] as const,
    );
  return {
    team: { settings: outward(Object.fromEntries(settings)), agents: new Map(agents), routines: new Map(routines) },
    notes,
  };
}
