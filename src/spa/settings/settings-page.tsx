import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { Config } from '../../core/config.ts';
import { useSettings } from '../data/queries.ts';
import { SlackState } from '../team/slack-state.tsx';
import { Command } from '../ui/command.tsx';
import { Body, Page, Section } from '../ui/layout.tsx';
import { aweek } from '../ui/shell-words.ts';
import { Loaded } from '../ui/states.tsx';
import { CalendarFeed } from './calendar-feed.tsx';
import { formatSetting, GROUPS, WORDING } from './wording.ts';

interface Setting {
  key: keyof Config;
  value: unknown;
  default: unknown;
  description: string;
}

export default function SettingsPage(): ReactNode {
  return (
    <Page title="Settings" actions={<span className="text-faint text-xs">Read-only. Open a row for its command.</span>}>
      <Loaded query={useSettings()}>
        {({ settings }) => (
          <Body narrow>
            <CalendarFeed />
            {GROUPS.map((group) => (
              <Section key={group} title={group}>
                {group === 'Slack' && <SlackState />}
                <div className="card divide-y overflow-hidden">
                  {settings
                    .filter(({ key }) => WORDING[key][0] === group)
                    .map((setting) => (
                      <Row key={setting.key} setting={setting} />
                    ))}
                </div>
              </Section>
            ))}
          </Body>
        )}
      </Loaded>
    </Page>
  );
}

function Row({ setting }: { setting: Setting }): ReactNode {
  const value = String(setting.value ?? '');
  const usual = formatSetting(setting.key, setting.default);
  const [, title] = WORDING[setting.key];
  return (
    <details>
      <summary className="row flex-wrap justify-between gap-x-6 gap-y-1">
        <span className="min-w-0 grow basis-48">
          <span className="block font-medium">{title}</span>
          <span className="block text-faint text-xs">{setting.description}</span>
        </span>
        <span
          className={clsx(
            'wrap-anywhere rounded-md px-2 py-0.5 font-mono text-xs',
            value === String(setting.default ?? '') ? 'bg-muted text-soft' : 'bg-accent/10 text-accent',
          )}
        >
          {formatSetting(setting.key, setting.value) || 'unset'}
        </span>
      </summary>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5 px-4 pt-1 pb-3 text-faint text-xs">
        <Command>{aweek('config', setting.key, value && value !== '[secret]' ? value : '--edit')}</Command>
        {usual && `The default is ${usual}.`}
      </div>
    </details>
  );
}
