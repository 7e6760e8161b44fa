// Limits on JSON that comes from outside. They are counted on the text, since parsing is what costs time and memory.
export const MAX_INPUT_BYTES = 16 * 1024 * 1024;
export const MAX_JSON_DEPTH = 32;
export const MAX_JSON_VALUES = 200_000;

/** The limit that the text passes, as the end of a sentence. */
export function excessOf(json: string): string | undefined {
  for (let at = 0, depth = 0, values = 0, inString = false; at < json.length; at++) {
    const character = json[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === '\\' ? 1 : 0;
    else if (character === '}' || character === ']') depth--;
    else if (character === '{' || character === '[' || character === ',') {
      if (character !== ',' && ++depth > MAX_JSON_DEPTH)
        return `nests deeper than the limit of ${MAX_JSON_DEPTH} levels.`;
      if (++values > MAX_JSON_VALUES) return `has more than the limit of ${MAX_JSON_VALUES} values.`;
    }
  }
  return undefined;
}
