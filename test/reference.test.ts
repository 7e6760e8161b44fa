// docs/reference.md is this test's snapshot: `npm run reference` writes it anew.
import { expect, test } from 'vitest';
import { AgentSettings } from '../src/core/agent.ts';
import { DEFAULT_SETTINGS, Settings } from '../src/core/config.ts';
import { listOperations } from '../src/skills/registry.ts';

const INTRO = `# Reference

Generated from the operation registry by \`npm run reference\`. A field is a string unless it has a type, and optional if it has \`?\`.`;

const ABOUT_OPERATIONS = `Call one with \`aweek exec\`, as an [MCP tool](scripting.md#mcp) or from the [library](scripting.md#library).
A *reading* operation changes nothing, and a *destructive* one refuses without \`confirmed: true\`. One with a *tool* name
is for agents inside a run; every other is for the owner. The agent settings above and these fields mean the same in all:`;

const EFFECTS = { read: ' *Reading.*', write: '', destructive: ' *Destructive.*' };

const choicesOf = (schema) => schema.anyOf ?? schema.oneOf;

function typeOf(schema) {
  if (schema.const !== undefined) return JSON.stringify(schema.const);
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join('|');
  if (choicesOf(schema)) return choicesOf(schema).map(typeOf).join('|');
  if (schema.items)
    return (choicesOf(schema.items) ?? schema.items.enum) ? `(${typeOf(schema.items)})[]` : `${typeOf(schema.items)}[]`;
  const typeNamed = (type) => (type === 'object' && schema.properties ? `{${declarations(schema).join(', ')}}` : type);
  return [schema.type ?? 'any'].flat().map(typeNamed).join('|');
}

function declarations({ properties, required = [] }) {
  return Object.entries(properties).map(
    ([name, field]) => `${name}${required.includes(name) ? '' : '?'}${`: ${typeOf(field)}`.replace(/^: string$/, '')}`,
  );
}

/** Each field's name and description, at any depth. */
function meaningsIn(schema) {
  if (schema.items) return meaningsIn(schema.items);
  if (choicesOf(schema)) return choicesOf(schema).flatMap(meaningsIn);
  return Object.entries(schema.properties ?? {}).flatMap(([name, field]) => [
    { name, meaning: field.description },
    ...meaningsIn(field),
  ]);
}

const item = ({ name, meaning }) => `- \`${name}\`${meaning ? `: ${meaning}` : ''}`;
const list = (fields) => (fields.length === 0 ? [] : [...new Set(fields.map(item))].join('\n'));

function settingsList(schema, defaults = {}) {
  const names = Object.keys(schema.properties);
  return list(
    declarations({ ...schema, required: names }).map((declaration, index) => {
      const [name, preset] = [names[index], JSON.stringify(defaults[names[index]])];
      return {
        name: preset ? `${declaration} = ${preset}` : declaration,
        meaning: schema.properties[name].description,
      };
    }),
  );
}

test('the reference page is current', async () => {
  const operations = await listOperations();
  const fields = operations.flatMap(({ operation }) => meaningsIn(operation.input));
  const ofAgents = meaningsIn(AgentSettings).map(item);
  const shared = fields.filter(({ name, meaning }) => {
    const namesakes = fields.filter((field) => field.name === name);
    return meaning && namesakes.length > 1 && namesakes.every((field) => field.meaning === meaning);
  });
  const explained = new Set([...ofAgents, ...shared.map(item)]);
  const page = [
    INTRO,
    '## Project settings',
    'Change one with `aweek config`. Its default follows `=`.',
    settingsList(Settings, DEFAULT_SETTINGS),
    '## Agent settings',
    'Change them with `aweek agent`.',
    settingsList(AgentSettings),
    '## Operations',
    ABOUT_OPERATIONS,
    list(shared.filter((field) => !ofAgents.includes(item(field))).sort((a, b) => a.name.localeCompare(b.name, 'en'))),
    ...operations.flatMap(({ module, name, operation: { summary, effect, tool, input } }) => [
      `### ${module} ${name}`,
      `${summary}.${EFFECTS[effect]}${tool ? ` *Tool* \`${tool}\`.` : ''}`,
      typeOf(input) === '{}' ? [] : `\`${typeOf(input)}\``,
      list(meaningsIn(input).filter((field) => field.meaning && !explained.has(item(field)))),
    ]),
  ];
  await expect(`${page.flat().join('\n\n')}\n`).toMatchFileSnapshot('../docs/reference.md');
});
