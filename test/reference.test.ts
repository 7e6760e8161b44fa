// docs/reference.md is this test's snapshot: `npm run reference` writes it anew.
import { expect, test } from 'vitest';
import { AgentSettings } from '../src/core/agent.ts';
import { DEFAULT_SETTINGS, Settings } from '../src/core/config.ts';
import { listOperations } from '../src/skills/registry.ts';

const INTRO = `# Reference

Generated from the operation registry by \`npm run reference\`.

Call an operation with \`aweek exec\`, as an [MCP tool](scripting.md#mcp) or from the [library](scripting.md#library).
A field marked \`?\` is optional. A *reading* operation changes nothing, and a *destructive* one refuses without
\`confirmed: true\`. An operation with a *tool* name is for agents inside a run; every other is for the owner.`;

const EFFECTS = { read: ' *Reading.*', write: '', destructive: ' *Destructive.*' };

function typeOf(schema) {
  if (schema.const !== undefined) return JSON.stringify(schema.const);
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(' | ');
  if (schema.anyOf ?? schema.oneOf) return (schema.anyOf ?? schema.oneOf).map(typeOf).join(' | ');
  if (schema.items)
    return typeOf(schema.items).includes(' | ') ? `(${typeOf(schema.items)})[]` : `${typeOf(schema.items)}[]`;
  return schema.type ?? 'any';
}

/** A row for each field, and for the fields of the objects that it holds. */
function fieldsOf(schema, prefix = '') {
  if (schema.items) return fieldsOf(schema.items, `${prefix}[]`);
  if (schema.anyOf ?? schema.oneOf) return (schema.anyOf ?? schema.oneOf).flatMap((each) => fieldsOf(each, prefix));
  return Object.entries(schema.properties ?? {}).flatMap(([key, field]) => {
    const name = prefix ? `${prefix}.${key}` : key;
    const row = [`${name}${schema.required?.includes(key) ? '' : '?'}`, typeOf(field), field.description ?? ''];
    return [row, ...fieldsOf(field, name)];
  });
}

function table(head, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  const coded = rows.map((cells) => cells.map((cell, n) => (cell && n < cells.length - 1 ? `\`${cell}\`` : cell)));
  return rows.length === 0 ? [] : [line(head), line(head.map(() => '---')), ...new Set(coded.map(line))].join('\n');
}

test('the reference page is current', async () => {
  const settings = fieldsOf(Settings).map(([field, type, meaning]) => {
    const name = field.replace('?', '');
    return [name, type, JSON.stringify(DEFAULT_SETTINGS[name]) ?? '', meaning];
  });
  const operations = (await listOperations()).flatMap(({ module, name, operation }) => [
    `### ${module} ${name}`,
    `${operation.summary}.${EFFECTS[operation.effect]}${operation.tool ? ` *Tool* \`${operation.tool}\`.` : ''}`,
    table(['Field', 'Type', 'Meaning'], fieldsOf(operation.input)),
  ]);
  const page = [
    INTRO,
    '## Project settings',
    'Change one with `aweek config`.',
    table(['Setting', 'Type', 'Default', 'Meaning'], settings),
    '## Agent settings',
    'Change them with `aweek agent`.',
    table(['Setting', 'Type', 'Meaning'], fieldsOf(AgentSettings)),
    '## Operations',
    ...operations,
  ];
  await expect(`${page.flat().join('\n\n')}\n`).toMatchFileSnapshot('../docs/reference.md');
});
