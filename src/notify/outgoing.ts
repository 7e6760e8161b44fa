import type { Notification } from '../core/notification.ts';
import type { Mask } from '../core/secrets/mask.ts';
import { literal, oneLine, printable } from '../core/text/text.ts';

/** A notification as it may leave aweek. Its title may hold an agent's words, so it gets one line and no more. */
export function outgoing(notification: Notification, mask: Mask): Notification {
  const { title, body, mend } = notification;
  return mask({
    ...notification,
    title: oneLine(printable(title)),
    body: printable(body),
    mend: mend && literal(mend),
  });
}
