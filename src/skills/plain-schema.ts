// A schema as a model gets it. Some providers refuse patterns and large limits, and every keyword costs tokens in every
// request. The input is still checked against the whole schema.

interface Schema {
  type?: string;
  description?: string;
  expected?: string;
  pattern?: string;
  enum?: unknown[];
  const?: unknown;
  required?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  anyOf?: Schema[];
}

/** Says only that a text is not empty. */
const NOT_BLANK = '\\S';

export function plainSchema(schema: Schema): Schema {
  const { type, description, expected, pattern, required, properties, items, anyOf } = schema;
  const fields = properties && Object.entries(properties).map(([name, field]) => [name, plainSchema(field)]);
  return {
    type,
    description: description ?? (pattern && pattern !== NOT_BLANK ? expected : undefined),
    enum: schema.const === undefined ? schema.enum : [schema.const],
    properties: fields && Object.fromEntries(fields),
    required,
    items: items && plainSchema(items),
    anyOf: anyOf?.map(plainSchema),
  };
}
