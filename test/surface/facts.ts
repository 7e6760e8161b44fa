// A fact is one line. Most describe a field that a caller gives (`takes`) or gets (`gives`), where `?` marks one that
// may be absent. Any other line only says that something exists.
//
//   operation tasks answer
//   operation tasks answer takes input.id: string
//   operation tasks show gives result.runs[].summary?: string

export interface Field {
  subject: string;
  verb: 'takes' | 'gives';
  path: string;
  optional: boolean;
  /** Such as `string`, `object`, `null`, or one value as JSON. */
  kinds: string[];
}

export function lineOf({ subject, verb, path, optional, kinds }: Field): string {
  return `${subject} ${verb} ${path}${optional ? '?' : ''}: ${[...new Set(kinds)].sort().join(' | ')}`;
}

function fieldsIn(line: string): Field[] {
  const [, subject, verb, path, mark, kinds] = /^(.+?) (takes|gives) (\S+?)(\??): (.+)$/.exec(line) ?? [];
  if (!subject) return [];
  return [{ subject, verb: verb as Field['verb'], path, optional: mark === '?', kinds: kinds.split(' | ') }];
}

const keyOf = ({ subject, verb, path }: Field) => `${subject} ${verb} ${path}`;
const isValue = (kind: string) => /^["\d-]|^(true|false)$/.test(kind);
const baseOf = (kind: string) => (isValue(kind) ? typeof JSON.parse(kind) : kind);

function covers(kinds: string[], kind: string): boolean {
  const wider = [kind, baseOf(kind), 'unknown', kind === 'integer' && 'number'];
  return kinds.some((each) => wider.includes(each));
}

/** An input may accept more. A result may gain values, but loses none and gains no new type, such as null. */
function keeps(today: Field, released: Field): boolean {
  if (released.verb === 'takes')
    return (today.optional || !released.optional) && released.kinds.every((kind) => covers(today.kinds, kind));
  return (
    (released.optional || !today.optional) &&
    released.kinds.filter(isValue).every((value) => covers(today.kinds, value)) &&
    today.kinds.every((kind) => covers(released.kinds.map(baseOf), kind))
  );
}

/** Each way in which a program written against the released facts could fail today. */
export function breaches(released: string[], today: string[]): string[] {
  const [todayLines, releasedLines] = [new Set(today), new Set(released)];
  const todayFields = new Map(today.flatMap(fieldsIn).map((field) => [keyOf(field), field]));
  const releasedFields = released.flatMap(fieldsIn);
  const releasedKeys = new Set(releasedFields.map(keyOf));
  const releasedObjects = new Set(releasedFields.filter(({ kinds }) => kinds.includes('object')).map(keyOf));

  function lost(line: string): string[] {
    if (todayLines.has(line)) return [];
    const [was] = fieldsIn(line);
    const now = was && todayFields.get(keyOf(was));
    if (!now) return [`Gone: ${line}`];
    return keeps(now, was) ? [] : [`Changed: ${line}\n    Now: ${lineOf(now)}`];
  }

  /** A required field is harmless inside something that is new itself. */
  function isNewlyRequired(field: Field): boolean {
    const { subject, verb, path, optional } = field;
    const isElementOrVariant = /[\])*]$/.test(path);
    if (verb !== 'takes' || optional || isElementOrVariant || releasedKeys.has(keyOf(field))) return false;
    if (!path.includes('.')) return releasedLines.has(subject);
    return releasedObjects.has(keyOf({ ...field, path: path.slice(0, path.lastIndexOf('.')) }));
  }

  const required = [...todayFields.values()].filter(isNewlyRequired);
  return [...released.flatMap(lost), ...required.map((field) => `Newly required: ${lineOf(field)}`)];
}
