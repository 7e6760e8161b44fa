// The facts that the running program declares: operations and their inputs, tools, commands and routes.
import type { Command } from 'commander';
import { Hono } from 'hono';
import { buildProgram } from '../../src/cli/program.ts';
import { type ApiEnv, api } from '../../src/serve/api.ts';
import { listOperations } from '../../src/skills/registry.ts';
import { lineOf } from './facts.ts';

interface Schema {
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  required?: string[];
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
}

const asJson = (value: unknown) => JSON.stringify(value);
const variantsOf = (schema: Schema): Schema[] => (schema.anyOf ?? schema.oneOf)?.flatMap(variantsOf) ?? [schema];
const valuesOf = (schema: Schema) => (schema.const === undefined ? schema.enum : [schema.const]);

/** Such as `(op=add)`, which keeps the fields of one variant of a union apart from another's. */
function tagOf({ properties = {}, required = [] }: Schema): string {
  const name = required.find((each) => properties[each].const !== undefined);
  return name ? `(${name}=${properties[name].const})` : '';
}

function inputFacts(subject: string, path: string, schema: Schema, optional = false): string[] {
  const variants = variantsOf(schema);
  const kinds = variants.flatMap((variant) => valuesOf(variant)?.map(asJson) ?? variant.type ?? 'unknown');
  const inside = variants.flatMap((variant) => {
    const { items, properties = {}, patternProperties = {}, required = [] } = variant;
    const parent = path + tagOf(variant);
    return [
      parent === path ? [] : lineOf({ subject, verb: 'takes', path: parent, optional: false, kinds: ['object'] }),
      items ? inputFacts(subject, `${path}[]`, items) : [],
      ...Object.values(patternProperties).map((value) => inputFacts(subject, `${parent}.*`, value)),
      ...Object.entries(properties).map(([name, field]) =>
        inputFacts(subject, `${parent}.${name}`, field, !required.includes(name)),
      ),
    ].flat();
  });
  return [lineOf({ subject, verb: 'takes', path, optional, kinds }), ...inside];
}

/** Tools come from the registry, because the server lists only those that suit the kind of run. */
export async function operationFacts(): Promise<string[]> {
  return (await listOperations()).flatMap(({ module, name, operation: { input, tool, effect } }) => {
    const subject = `operation ${module} ${name}`;
    return [
      subject,
      // `confirmed` is optional in every schema, so only this shows that an operation has begun to require it.
      ...(effect === 'destructive' ? [] : [`${subject} is not destructive`]),
      ...inputFacts(subject, 'input', input as Schema),
      `tool ${tool ? `agent ${tool}` : `owner ${module}_${name}`} calls ${module} ${name}`,
    ];
  });
}

/** An alias has every fact of its command, so a command may be renamed if its old name stays as an alias. */
export function commandFacts(command: Command = buildProgram(), subject = 'command aweek'): string[] {
  const takes = (path: string, optional: boolean, kinds: (string | false)[]) =>
    lineOf({ subject, verb: 'takes', path, optional, kinds: kinds.filter((kind) => kind !== false) });
  const valueKinds = ({ argChoices, variadic }: { argChoices?: string[]; variadic: boolean }) => [
    ...(argChoices?.map(asJson) ?? ['string']),
    variadic && 'several',
  ];
  return [
    subject,
    ...command.registeredArguments.map((argument, index) =>
      takes(`argument${index + 1}`, !argument.required, valueKinds(argument)),
    ),
    ...command.options.flatMap((option) => {
      const kinds = [!option.required && 'switch', ...(option.required || option.optional ? valueKinds(option) : [])];
      return [option.long, option.short].filter(Boolean).map((flag) => takes(flag, !option.mandatory, kinds));
    }),
    ...command.commands.flatMap((child) =>
      [child.name(), ...child.aliases()].flatMap((name) => commandFacts(child, `${subject} ${name}`)),
    ),
  ];
}

/** A route's query and answer are those of the operation that it calls, which a request to it reveals. */
export async function routeFacts(): Promise<string[]> {
  const facts = [];
  for (const { method, path } of api.routes) {
    const subject = `route ${method} ${path}`;
    facts.push(subject);
    const app = new Hono<ApiEnv>().use((c, next) => {
      c.set('sources', {
        async read(module, name) {
          facts.push(`${subject} calls ${module} ${name}`);
          return new Uint8Array();
        },
        download: async () => new Response(),
        stringify: asJson,
        slack: () => ({ status: 'off', warnings: [] }),
        subscribe: () => () => {},
      });
      return next();
    });
    await app.route('/', api).request(path.replaceAll(':', ''), { method: 'HEAD' });
  }
  return facts;
}
