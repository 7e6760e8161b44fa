import type { Button } from '@slack/web-api';
import type { Post } from '../../store/records/slack-threads.ts';

export type Action = 'approve' | 'reject' | 'retry' | 'top-up' | 'allow' | 'always' | 'deny';

const BUTTONS: Record<Action, { label: string; style?: Button['style']; askFirst?: string }> = {
  approve: { label: 'Approve', style: 'primary' },
  reject: { label: 'Reject', style: 'danger', askFirst: 'This discards the draft.' },
  allow: { label: 'Allow once', style: 'primary' },
  always: { label: 'Always', askFirst: 'This allows the call, and saves what the message says for all later runs.' },
  deny: { label: 'Deny', style: 'danger' },
  retry: { label: 'Retry' },
  'top-up': { label: 'Top up', askFirst: 'This lets the agent spend its weekly limit again.' },
};

export const plainText = (text: string): { type: 'plain_text'; text: string; emoji: false } => ({
  type: 'plain_text',
  text,
  emoji: false,
});

export function actionsOf({ notification, revision }: Pick<Post, 'notification' | 'revision'>): Action[] {
  const { kind, agent, taskId, approval } = notification;
  if (revision) return ['approve', 'reject'];
  if (approval) {
    // A retry helps once a refused call has been granted, but a parked one would only be parked again.
    const offered = { allow: true, always: approval.always, deny: kind === 'blocked', retry: !approval.parked };
    return (['allow', 'always', 'deny', 'retry'] as const).filter((action) => offered[action]);
  }
  if (taskId && (kind === 'failed' || kind === 'blocked')) return ['retry'];
  return kind === 'budget' && agent ? ['top-up'] : [];
}

/** A button carries only its action. What it acts on is looked up in aweek's record of the message. */
export function buttonFor(action: Action): Button {
  const { label, style, askFirst } = BUTTONS[action];
  const confirm = askFirst && {
    title: plainText(`${label}?`),
    text: plainText(askFirst),
    confirm: plainText(label),
    deny: plainText('Cancel'),
  };
  return {
    type: 'button',
    action_id: action,
    value: action,
    text: plainText(label),
    style,
    ...(confirm && { confirm }),
  };
}
