// What happens to a value on its way out of the project into a file, and on its way back.
import { invalidInput } from '../../core/errors.ts';
import { formsOf, MASKED } from '../../core/secrets/mask.ts';
import { fromPortable, holdsMask, secretsWrittenIn, toPortable } from '../../core/team/portable.ts';
import { type Fields, isSame } from '../../core/team/team.ts';
import { homeOf } from '../../files/home.ts';
import { readSecrets } from '../../store/secrets.ts';
import type { Context } from '../operation.ts';

export type Edit<Value> = { [Name in keyof Value]?: Value[Name] | null };

export interface Border {
  outward<Value>(value: Value): Value;
  inward<Value>(value: Value): Value;
  /** The fields in which the file differs from what an export would write now. `null` clears one. */
  editOf<Value extends Fields>(current: Value | undefined, wanted: Value): Edit<Value>;
}

export function borderOf({ project, env, config }: Context): Border {
  const places = { project: project.dir, home: homeOf(env).replace(/\/+$/, '') };
  const listed = readSecrets(project, env);
  const local = [...(config.pingUrl ? [config.pingUrl] : []), ...secretsWrittenIn(config.notifyCommand ?? '')];
  const secrets = { ...listed, forms: [...listed.forms, ...formsOf(local)] };
  const outward = <Value>(value: Value): Value => toPortable(value, places, secrets);
  const inward = <Value>(value: Value): Value => fromPortable(value, places);

  function editOf<Value extends Fields>(current: Value | undefined, wanted: Value): Edit<Value> {
    const entries = Object.keys({ ...current, ...wanted }).flatMap((name) => {
      const [from, to] = [current?.[name], wanted[name]];
      if (isSame(from, to) || isSame(outward(from), to)) return [];
      if (holdsMask(to) && !holdsMask(from) && holdsMask(outward(from)))
        throw invalidInput(
          `"${name}" has changed, and ${MASKED} in it would replace the secret that the project has there.`,
          "Put the secret in the agent's .env, and write its variable, such as $API_TOKEN, in its place.",
        );
      return [[name, inward(to) ?? null]];
    });
    return Object.fromEntries(entries);
  }

  return { outward, inward, editOf };
}
