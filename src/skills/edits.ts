import { type Static, type TOptional, type TProperties, type TUnsafe, Type } from '@sinclair/typebox';
import { titleFrom } from '../core/text/text.ts';

type Changes<Fields extends TProperties> = { [Name in keyof Fields]: TOptional<TUnsafe<Static<Fields[Name]> | null>> };

/** The fields of an edit: each may be left out, and `null` clears it. */
export function changesTo<Fields extends TProperties>(fields: Fields): Changes<Fields> {
  const entries = Object.entries(fields).map(([name, schema]) => [
    name,
    Type.Optional(
      Type.Unsafe({
        ...schema,
        type: [schema.type, 'null'].flat(),
        ...(schema.enum && { enum: [...schema.enum, null] }),
      }),
    ),
  ]);
  return Object.fromEntries(entries);
}

/** The record with the edit applied. Clearing a field that it must have is refused when it is written. */
export function edited<Stored extends object>(
  stored: Stored,
  changes: { [Name in keyof Stored]?: Stored[Name] | null },
): Stored {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  return { ...stored, ...Object.fromEntries(given.map(([name, value]) => [name, value ?? undefined])) };
}

/** A title that was taken from the prompt follows it. The model reads both, and must not get the old instruction. */
export function titleAfter(
  stored: { title: string; prompt: string },
  { title, prompt }: { title?: string | null; prompt?: string | null },
): string | null | undefined {
  return title === undefined && prompt && stored.title === titleFrom(stored.prompt) ? titleFrom(prompt) : title;
}
