import type { Notification } from '../core/notification.ts';
import type { Mask } from '../core/secrets/mask.ts';
import { asName } from '../core/text/quote.ts';
import { literal, printable } from '../core/text/text.ts';

/** The notification with secrets masked and its text made safe to show outside aweek. */
export function outgoing(notification: Notification, mask: Mask): Notification {
  const { title, body, mend } = notification;
  return mask({
    ...notification,
    title: asName(title),
    body: printable(body),
    mend: mend && literal(mend),
  });
}
