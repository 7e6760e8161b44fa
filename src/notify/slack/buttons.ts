import type { Button } from '@slack/web-api';
import type { Post } from '../../store/records/slack-threads.ts';

export type Action =
  'approve' | 'reject' | 'retry' | 'top-up' | 'allow' | 'always' | 'deny' | 'accept' | 'revise' | 'discard';

const BUTTONS: Record<Action, { label: string; style?: Button['style']; askFirst?: string }> = {
  approve: { label: 'Approve', style: 'primary' },
  reject: { label: 'Reject', style: 'danger', askFirst: 'This discards the draft.' },
  allow: { label: 'Allow once', style: 'primary' },
  always: { label: 'Always', askFirst: 'This allows the call, and saves what the message says for all later runs.' },
  deny: { label: 'Deny', style: 'danger' },
  retry: { label: 'Retry' },
  'top-up': { label: 'Top up', askFirst: 'This lets the agent spend its weekly limit again.' },
  accept: { label: 'Accept', style: 'primary' },
  revise: { label: 'Revise' },
  discard: {
    label: 'Discard',
    style: 'danger',
    askFirst: 'This drops the task and its work. It can be brought back at a terminal.',
  },
};

export const plainText = (text: string): { type: 'plain_text'; text: string; emoji: false } => ({
  type: 'plain_text',
  text,
  emoji: false,
});

type Shown = Pick<Post, 'notification' | 'revision' | 'result'>;

export function actionsOf({ notification, revision, result }: Shown): Action[] {
  const { kind, agent, taskId, approval } = notification;
  if (revision) return ['approve', 'reject'];
  if (kind === 'result') return result?.state === 'ready' ? ['accept', 'revise', 'discard'] : [];
  const discard: Action[] = kind === 'failed' ? ['discard'] : [];
  if (approval) {
    // A retry helps once a refused call has been granted, but a parked one would only be parked again.
    const offered = { allow: true, always: approval.always, deny: kind === 'blocked', retry: !approval.parked };
    return [...(['allow', 'always', 'deny', 'retry'] as const).filter((action) => offered[action]), ...discard];
  }
  if (taskId && (kind === 'failed' || kind === 'blocked')) return ['retry', ...discard];
  if (taskId && kind === 'question') return ['discard'];
  return kind === 'budget' && agent ? ['top-up'] : [];
}

/** A button carries only its action. What it acts on is looked up in aweek's record of the message. */
export function buttonFor(action: Action, { result }: Pick<Post, 'result'>): Button {
  const merges = action === 'accept' && result?.head ? 'This merges the change into its base.' : undefined;
  const { label, style, askFirst = merges } = BUTTONS[action];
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
