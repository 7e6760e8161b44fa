// The facts that only the compiler knows: what operations return, and what the library exports.
import { join } from 'node:path';
import { API, type Checker, SymbolFlags, type Type, TypeFlags, type Symbol as TypeSymbol } from 'typescript/sync';
import { type Field, lineOf } from './facts.ts';

const ROOT = join(import.meta.dirname, '../..');
/** Deeper than any result goes. It only ends a type that refers to itself. */
const MAX_DEPTH = 8;
/** Its fields are Slack's to define. */
const SLACK_MANIFEST = 'result.manifest';

const PRIMITIVES: [TypeFlags, string][] = [
  [TypeFlags.StringLike, 'string'],
  [TypeFlags.NumberLike, 'number'],
  [TypeFlags.BooleanLike, 'boolean'],
  [TypeFlags.Null, 'null'],
  [TypeFlags.Any | TypeFlags.Unknown, 'unknown'],
];

const variantsOf = (type: Type): readonly Type[] => (type.isUnionType() ? type.getTypes() : [type]);
const isPresent = (type: Type) => !(type.flags & (TypeFlags.Undefined | TypeFlags.Void | TypeFlags.Never));

function kindOf(checker: Checker, type: Type): string {
  if (type.isStringLiteralType()) return JSON.stringify(type.value);
  const primitive = PRIMITIVES.find(([flags]) => type.flags & flags);
  if (primitive) return primitive[1];
  if (checker.isArrayType(type) || checker.isTupleType(type)) return 'array';
  if (type.getCallSignatures().length > 0) return 'function';
  return type.getSymbol()?.name === 'Date' ? 'date' : 'object';
}

/** The variants of a union are merged: a field that one of them lacks is optional. */
function fieldFacts(checker: Checker, place: Omit<Field, 'kinds' | 'optional'>, types: Type[], depth = 0): string[] {
  const variants = [...new Set(types.flatMap(variantsOf))];
  const present = variants.filter(isPresent);
  if (present.length === 0 || depth > MAX_DEPTH) return [];
  const kinds = present.map((type) => kindOf(checker, type));
  const line = lineOf({ ...place, optional: variants.some((type) => type.flags & TypeFlags.Undefined), kinds });
  if (place.path === SLACK_MANIFEST) return [line];
  const [arrays, objects] = ['array', 'object'].map((kind) => present.filter((_, index) => kinds[index] === kind));
  const below = (step: string, inner: Type[]) =>
    fieldFacts(checker, { ...place, path: place.path + step }, inner, depth + 1);
  const fields = objects.map(
    (object) => new Map(object.getProperties().map((field) => [field.name, checker.getTypeOfSymbol(field)])),
  );
  const names = new Set(fields.flatMap((each) => [...each.keys()]));
  const typesOf = (name: string) => fields.map((each) => each.get(name) ?? checker.getUndefinedType());
  const elements = arrays.flatMap((array) => array.getNumberIndexType() ?? []);
  const values = objects.flatMap((object) => object.getStringIndexType() ?? []);
  return [
    line,
    ...below('[]', elements),
    ...below('.*', values),
    ...[...names].flatMap((name) => below(`.${name}`, typesOf(name))),
  ];
}

function resultFacts(checker: Checker, subject: string, callable: TypeSymbol): string[] {
  const [signature] = checker.getTypeOfSymbol(callable).getCallSignatures();
  const result = checker.getAwaitedType(checker.getReturnTypeOfSignature(signature));
  return fieldFacts(checker, { subject, verb: 'gives', path: 'result' }, [result]);
}

function exportFacts(checker: Checker, name: string, symbol: TypeSymbol): string[] {
  const subject = `export ${symbol.flags & SymbolFlags.Value ? 'value' : 'type'} ${name}`;
  // Their members are the operations, which have facts of their own.
  if (name === 'Operations' || name === 'ResultOf') return [subject];
  if (symbol.flags & SymbolFlags.Type) {
    const verb = name.endsWith('Options') ? 'takes' : 'gives';
    const type = checker.getDeclaredTypeOfSymbol(symbol);
    return [subject, ...fieldFacts(checker, { subject, verb, path: 'value' }, [type])];
  }
  const [signature] = checker.getTypeOfSymbol(symbol).getCallSignatures();
  if (!signature) return [subject];
  const parameters = signature.getParameters().flatMap((_, index) => {
    const type = checker.getParameterType(signature, index);
    return fieldFacts(checker, { subject, verb: 'takes', path: `argument${index + 1}` }, [type]);
  });
  return [subject, ...parameters, ...(name === 'createAweek' ? [] : resultFacts(checker, subject, symbol))];
}

export function typedFacts(): string[] {
  const compiler = new API({ cwd: ROOT });
  try {
    const [{ checker }] = compiler.createSnapshot({ openProjects: [join(ROOT, 'tsconfig.node.json')] }).getProjects();
    const resolve = (symbol: TypeSymbol) =>
      symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    const exportsOf = (file: string) =>
      new Map(
        checker
          .getExportsOfModule(checker.getSymbolOfSourceFile(join(ROOT, file)))
          .map((symbol) => [symbol.name, resolve(symbol)]),
      );
    const library = exportsOf('src/index.ts');
    const modules = checker.getDeclaredTypeOfSymbol(library.get('Operations')).getProperties();
    const sources = checker.getDeclaredTypeOfSymbol(exportsOf('src/serve/api.ts').get('Sources'));
    return [
      ...[...library].flatMap(([name, symbol]) => exportFacts(checker, name, symbol)),
      ...modules.flatMap((module) =>
        checker
          .getTypeOfSymbol(module)
          .getProperties()
          .flatMap((operation) => resultFacts(checker, `operation ${module.name} ${operation.name}`, operation)),
      ),
      // No operation stands behind this route.
      ...resultFacts(checker, 'route GET /api/slack', sources.getProperty('slack')),
    ];
  } finally {
    compiler.close();
  }
}
