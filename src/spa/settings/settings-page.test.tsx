import { screen } from '@testing-library/react';
import { expect, test } from 'vitest';
import { showDashboard } from '../../../test/dashboard/rendered.tsx';
import { Settings } from '../../core/config.ts';
import { WORDING } from './wording.ts';

test('every setting is shown, with a command that is quoted and never holds the mask of a secret', async () => {
  const values = { planningTime: 'fri 16:00', pingUrl: '[secret]', desktopNotifications: false };
  const keys = Object.keys(Settings.properties);
  showDashboard('/settings', { settings: { settings: keys.map((key) => ({ key, value: values[key] ?? null })) } });
  expect(await screen.findByText('Slack is off')).toBeVisible();
  for (const key of keys) expect(screen.getByText(WORDING[key][1])).toBeVisible();
  for (const words of ["planningTime 'fri 16:00'", 'pingUrl --edit', 'desktopNotifications false'])
    expect(screen.getByText(`aweek config ${words}`)).toBeInTheDocument();
});
