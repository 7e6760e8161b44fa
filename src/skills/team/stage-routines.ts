// Staging the routines of a team's files. One that the project has is edited, so it keeps its id, history and mark.
import { FileError, invalidInput } from '../../core/errors.ts';
import type { Routine } from '../../core/recurrence/routine.ts';
import { checkRule, RULE_KINDS } from '../../core/recurrence/rule-check.ts';
import { MASKED } from '../../core/secrets/mask.ts';
import { isCommand } from '../../core/team/difference.ts';
import { holdsMask } from '../../core/team/portable.ts';
import { fileNameOf, inRunningOrder, ownerOf } from '../../core/team/team.ts';
import { didYouMean } from '../../core/validate.ts';
import { readConfig } from '../../store/config.ts';
import { storeRoutine } from '../../store/records/routines.ts';
import { noteTeamFiles } from '../../store/records/team-files.ts';
import { addRoutine, deleteRoutine, editRoutine } from '../routines/changes.ts';
import type { Edit } from './border.ts';
import type { Current } from './current.ts';
import { blaming, routinePath } from './layout.ts';
import type { TeamRoutine } from './schemas.ts';
import type { Stage } from './stage.ts';

const NO_RULE = { when: undefined, cron: undefined, rrule: undefined, every: undefined };

/** A file stands for the routine of its name, or else for one with its title that no other file names. */
export function stageNames({ tx, source }: Stage, { stored, routines }: Current): string[] {
  const wanted = source.team.routines;
  const names = Object.fromEntries([...stored].map(([name, { id }]) => [id, fileNameOf(name)]));
  const free = new Map([...stored].filter(([name]) => !wanted.has(name)));
  const renames: string[] = [];
  for (const [name, { title }] of wanted) {
    const isIt = ([old, { agent }]: [string, Routine]): boolean =>
      agent === ownerOf(name) && routines.get(old)?.title === title;
    const [old, routine] = (!stored.has(name) && [...free].find(isIt)) || [];
    if (!old || !routine) continue;
    names[routine.id] = fileNameOf(name);
    free.delete(old);
    renames.push(`${name} is the routine that was ${old}.`);
  }
  noteTeamFiles(tx, names, source.texts);
  return renames;
}

export function idOfRoutine(name: string, ids: ReadonlyMap<string, string>): string {
  const id = ids.get(name);
  if (id) return id;
  throw invalidInput(
    `There is no routine "${name}".${didYouMean(name, [...ids.keys()])}`,
    'Name a routine by its agent and its file, such as "writer/weekly-notes".',
  );
}

/** Another spelling of the same schedule must not start it afresh, and neither must an RRULE that names no start. */
function keepsSchedule({ tx, context }: Stage, stored: Routine, wanted: TeamRoutine): boolean {
  const rule = checkRule(wanted, readConfig(tx).timeZone, context.now);
  const kinds = wanted.when ? (['when'] as const) : RULE_KINDS;
  const hasOwnStart = /DTSTART/i.test(wanted.rrule ?? '');
  const isSameRule = kinds.every((kind) => rule[kind] === stored[kind]) && rule.timeZone === stored.timeZone;
  return isSameRule && (!hasOwnStart || rule.start === stored.start);
}

/** An edit takes a new schedule whole. */
function scheduleEdit(stage: Stage, stored: Routine, wanted: TeamRoutine, edit: Edit<TeamRoutine>): Edit<TeamRoutine> {
  const { when, cron, rrule, every, after } = wanted;
  const isTouched = [...RULE_KINDS, 'timeZone', 'after'].some((name) => name in edit);
  if (!isTouched) return {};
  if (!after && keepsSchedule(stage, stored, wanted)) return { ...NO_RULE, timeZone: undefined };
  return { when, cron, rrule, every, after };
}

function stageRoutine(
  stage: Stage,
  name: string,
  wanted: TeamRoutine,
  current: Current,
  ids: Map<string, string>,
): Routine {
  const { tx, context, border, notes } = stage;
  const stored = current.stored.get(name);
  const edit = border.editOf(current.routines.get(name), wanted);
  if (stored && Object.keys(edit).length === 0) return stored;
  const after = wanted.after?.map((other) => idOfRoutine(other, ids));
  // The title is always given, since one that is left out would follow a new prompt.
  const plain = stored && { title: stored.title, ...edit, priority: wanted.priority ?? 'medium' };
  const routine = stored
    ? editRoutine(tx, stored, { ...plain, ...scheduleEdit(stage, stored, { ...wanted, after }, edit) }, context.now)
        .routine
    : addRoutine(tx, { ...border.inward(wanted), after, agent: ownerOf(name) }, context.now);
  if (!Object.entries(edit).some(([field, value]) => isCommand(field, value) && holdsMask(value))) return routine;
  const reason = `A command of it has ${MASKED} in place of a secret.`;
  notes.push(`${name} is paused. ${reason} Fix that, then resume it.`);
  return storeRoutine(tx, { ...routine, pause: { reason } });
}

/** Gives the id of each routine that the project then has, by name. */
export function stageRoutines(stage: Stage, current: Current): Map<string, string> {
  const { tx, context, source, prune } = stage;
  const { agents, routines } = source.team;
  const fileOf = (name = ''): string => `${source.label}/${routinePath(name)}`;
  const pruned = [...current.stored].filter(([name, { agent }]) => prune && agents.has(agent) && !routines.has(name));
  const ids = new Map([...current.stored].map(([name, { id }]) => [name, id]));
  for (const [name] of pruned) ids.delete(name);

  const refuseCircle = (circle: string[]): FileError =>
    new FileError(fileOf(circle[0]), `it follows itself: ${circle.join(' after ')}.`, 'Give one of them a schedule.');
  for (const name of inRunningOrder(routines, refuseCircle)) {
    const wanted = routines.get(name);
    if (wanted) ids.set(name, blaming(fileOf(name), () => stageRoutine(stage, name, wanted, current, ids)).id);
  }
  for (const [name, routine] of pruned) {
    const follows = ([other, { after }]: [string, TeamRoutine]): boolean =>
      ids.has(other) && Boolean(after?.includes(name));
    const [follower] = [...new Map([...current.routines, ...routines])].find(follows) ?? [];
    if (follower)
      throw invalidInput(`${name} cannot be removed, since ${follower} follows it.`, `Change ${follower} first.`);
    deleteRoutine(tx, routine, context.now);
  }
  noteTeamFiles(tx, Object.fromEntries([...ids].map(([name, id]) => [id, fileNameOf(name)])), source.texts);
  return ids;
}
