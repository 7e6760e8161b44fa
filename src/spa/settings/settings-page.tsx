import clsx from 'clsx';
import type { ReactNode } from 'react';
import { MINUTE, SECOND } from '../../core/time/instant.ts';
import { formatDuration } from '../../core/time/time.ts';
import { useSettings } from '../data/queries.ts';
import { SlackState } from '../team/slack-state.tsx';
import { Command } from '../ui/command.tsx';
import { Body, Page, Section } from '../ui/layout.tsx';
import { aweek } from '../ui/shell-words.ts';
import { Loaded } from '../ui/states.tsx';

/** A setting joins the first group that matches, so a new one is never left out. */
const GROUPS: [string, RegExp][] = [
  ['Slack', /^slack/],
  ['Delegation', /Delegation/],
  ['Budget', /TokenLimit|Quota/],
  ['Notifications', /notif|ping|digest|quiet/i],
  ['Runs', /runner|model|Run|Silence|Timeout/],
  ['Schedule', /timeZone|heartbeat|stale|planning|workingHours/],
  ['Other', /./],
];

interface Setting {
  key: string;
  value: unknown;
  default: unknown;
  description: string;
}

const groupOf = ({ key }: Setting): string | undefined => GROUPS.find(([, pattern]) => pattern.test(key))?.[0];
const ORDER = ['Schedule', 'Runs', 'Budget', 'Delegation', 'Notifications', 'Slack', 'Other'];

export default function SettingsPage(): ReactNode {
  return (
    <Page title="Settings" actions={<span className="text-faint text-xs">Read-only. Open a row for its command.</span>}>
      <Loaded query={useSettings()}>
        {({ settings }) => (
          <Body narrow>
            {ORDER.map((group) => (
              <Section key={group} title={group}>
                {group === 'Slack' && <SlackState />}
                <div className="card divide-y overflow-hidden">
                  {settings
                    .filter((setting) => groupOf(setting) === group)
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
  const usual = String(setting.default ?? '');
  const ms = Number(value) * (setting.key.endsWith('Sec') ? SECOND : Number(setting.key.endsWith('Ms')));
  const duration = ms >= MINUTE && formatDuration(ms);
  return (
    <details>
      <summary className="row flex-wrap justify-between gap-x-6 gap-y-1">
        <span className="min-w-0 grow basis-48">
          <span className="block font-medium">{setting.key}</span>
          <span className="block text-faint text-xs">{setting.description}</span>
        </span>
        <span
          className={clsx(
            'wrap-anywhere rounded-md px-2 py-0.5 font-mono text-xs',
            value === usual ? 'bg-muted text-soft' : 'bg-accent/10 text-accent',
          )}
        >
          {value || 'unset'}
          {duration && <span className="font-sans"> · {duration}</span>}
        </span>
      </summary>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5 px-4 pt-1 pb-3 text-faint text-xs">
        <Command>{aweek('config', setting.key, value && value !== '[secret]' ? value : '--edit')}</Command>
        {usual && `The default is ${usual}.`}
      </div>
    </details>
  );
}
