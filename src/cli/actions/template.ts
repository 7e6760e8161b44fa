import { call } from '../../skills/registry.ts';
import type { Session } from '../session.ts';
import { print, toJson } from '../terminal.ts';
import { type HireOptions, settingsOf } from './hire.ts';

export async function hireTemplate(cli: Session, slug: string | undefined, options: HireOptions): Promise<void> {
  const input = { name: options.template, slug, ...settingsOf(options) };
  print(toJson(await call('templates', options.template === true ? 'list' : 'hire', input, cli.options)));
}
