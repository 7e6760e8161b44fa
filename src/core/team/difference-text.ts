// A difference as the owner reads it before saying yes. Nothing in it is cut, and nothing in it can hide.
import { diffArrays } from 'diff';
import { plural } from '../text/text.ts';
import type { FieldChange, TeamChange } from './difference.ts';

const UNSEEN = /(?![\n ])[\p{Cc}\p{Cf}\p{Z}]/gu;
const ACTIONS = { add: 'Add', change: 'Change', remove: 'Remove' };
const CAUTIONS = { command: 'runs a command', widens: 'widens access or spend' };
const PROSE = ['prompt', 'strategy'];

/** Spells out control characters, and those that take no room or pass for a space. */
export function speltOut(text: string): string {
  return text.replace(UNSEEN, (found) => {
    const code = (found.codePointAt(0) ?? 0).toString(16);
    return code.length > 4 ? `\\u{${code}}` : `\\u${code.padStart(4, '0')}`;
  });
}

function linesOf(value: unknown): string[] {
  if (value === undefined) return [];
  if (Array.isArray(value)) return value.length > 0 ? value.map((item) => linesOf(item).join('\\n')) : ['(none)'];
  if (typeof value !== 'object') return speltOut(String(value)).replace(/\n$/, '').split('\n');
  return Object.entries({ ...value }).flatMap(([name, each]) => linesOf(each).map((line) => `${name}: ${line}`));
}

/** Of a prompt or a strategy only the lines that change are given. Any other value is given whole. */
function fieldLines({ field, from, to, caution }: FieldChange): string[] {
  const [before, after] = [linesOf(from), linesOf(to)];
  const parts = (PROSE.includes(field) && diffArrays(before, after, { maxEditLength: 1000 })) || [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  const marked = parts.flatMap(({ value, added, removed }) =>
    added || removed ? value.map((line) => ({ mark: added ? '+' : '-', line })) : [],
  );
  if (!caution && !PROSE.includes(field) && before.length <= 1 && after.length <= 1)
    return marked.map(({ mark, line }) => `  ${mark} ${field}: ${line}`);
  // Turning the sandbox on sounds like a limit, so the label says what it adds.
  const warning =
    caution && (field === 'sandbox' && to === true ? 'lets any command run, confined' : CAUTIONS[caution]);
  const label = warning ? `  ! ${field} ${warning}:` : `    ${field}:`;
  return [label, ...marked.map(({ mark, line }) => `  ${mark}   ${line}`.trimEnd())];
}

/** A heading, and lines that begin with `+`, `-`, `!` or a space. */
export function changeLines({ kind, name, action, fields }: TeamChange): string[] {
  return [`${ACTIONS[action]} ${kind} ${name}`.trim(), ...fields.flatMap(fieldLines)];
}

/** One sentence. */
export function summaryOf(changes: readonly TeamChange[]): string {
  const counts = (['add', 'change', 'remove'] as const).flatMap((action) =>
    (['settings', 'agent', 'routine'] as const).flatMap((kind) => {
      const found = changes.filter((change) => change.kind === kind && change.action === action);
      const what = kind === 'settings' ? plural(found[0]?.fields.length ?? 0, 'setting') : plural(found.length, kind);
      return found.length > 0 ? `${action}s ${what}` : [];
    }),
  );
  const cautions = changes.flatMap(({ fields }) => fields.map(({ caution }) => caution));
  const [commands = 0, wider = 0] = ['command', 'widens'].map(
    (kind) => cautions.filter((each) => each === kind).length,
  );
  const parts = [
    ...counts,
    ...(commands > 0 ? [`lets ${plural(commands, 'command')} run unattended`] : []),
    ...(wider > 0 ? [`widens access or spend in ${plural(wider, 'place')}`] : []),
  ];
  return `This ${[parts.slice(0, -1).join(', '), parts.at(-1)].filter(Boolean).join(' and ')}.`;
}
