// Fields as YAML, in the forms that read-fields.ts and any other YAML reader both take back unchanged.
import { literal } from '../text/text.ts';
import type { Fields } from './team.ts';

const NEEDS_ESCAPES = /(?!\n)[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]/u;
const NEEDS_QUOTES = /^[^\p{L}\d./]|\s$|:(\s|$)|\s#|^(true|false|yes|no|on|off|null|[\d.:_e+-]+)$/iu;

function textOf(text: string, indent: string): string {
  const lines = text.split('\n');
  const fitsBlock = text === text.trim() && lines.every((line) => line === line.trimEnd());
  if (!text || NEEDS_ESCAPES.test(text) || (lines.length > 1 && !fitsBlock)) return literal(JSON.stringify(text));
  if (lines.length > 1) return ['|-', ...lines.map((line) => line && `${indent}  ${line}`)].join('\n');
  if (!NEEDS_QUOTES.test(text)) return text;
  return /["\\]/.test(text) ? `'${text.replaceAll("'", "''")}'` : `"${text}"`;
}

/** What follows a field's colon or an item's dash, to the end of its last line. */
function restOf(value: unknown, indent: string): string {
  const deeper = `${indent}  `;
  if (Array.isArray(value))
    return value.length > 0 ? `\n${value.map((item) => `${deeper}-${restOf(item, deeper)}`).join('')}` : ' []\n';
  if (typeof value === 'object') return `\n${writeFields({ ...value }, deeper)}`;
  return ` ${typeof value === 'string' ? textOf(value, indent) : value}\n`;
}

export function writeFields(fields: Fields, indent = ''): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => `${indent}${name}:${restOf(value, indent)}`).join('');
}

export function writeFrontMatter(fields: Fields, body: string): string {
  return `---\n${writeFields(fields)}---\n\n${body}\n`;
}
