import type { Lines } from '../terminal.ts';
import type { BugReport } from './doctor-report.ts';

function section(title: string, items: readonly string[]): Lines {
  return items.length > 0 ? [`${title}:`, items.map((item) => `- ${item}`), ''] : [];
}

const pairs = (facts: object = {}): string[] => Object.entries(facts).map(([name, value]) => `${name}: ${value}`);

/** Markdown, with no colour and no wrapping, so that it can be pasted as it is. */
export function reportLines({ versions, checks, settings, team, runs, unread }: BugReport): Lines {
  const passed = new Set(checks.filter(({ status }) => status === 'ok').map(({ name }) => name));
  const findings = checks
    .filter(({ status }) => status !== 'ok')
    .map(({ status, name, clues }) => `${status}: ${name}${clues.length > 0 ? ` (${clues.join(', ')})` : ''}`);
  return [
    '### aweek doctor',
    '',
    section('Versions', pairs(versions)),
    section('Checks', [...new Set(findings), ...(passed.size > 0 ? [`ok: ${[...passed].join(', ')}`] : [])]),
    section('Could not be read', pairs(unread)),
    section('Heartbeat', team ? [team.heartbeat] : []),
    section('Outages', pairs(team?.outages)),
    section('Settings that are not the default', pairs(settings)),
    section('Agents', pairs(team?.agents)),
    section("This week's tasks", pairs(team?.tasks)),
    section('Latest runs', pairs(runs)),
    'Names, paths, prompts, messages and secrets are left out.',
  ];
}
