import { Type } from '@sinclair/typebox';
import { AweekError } from '../../core/errors.ts';
import { Id, Slug } from '../../core/fields.ts';
import { toIso } from '../../core/time/instant.ts';
import { readNotifications, saveNotification } from '../../store/records/notifications.ts';
import { operation } from '../operation.ts';

export const operations = {
  list: operation({
    summary: 'Lists notifications, newest first',
    effect: 'read',
    input: { agent: Type.Optional(Slug), unread: Type.Optional(Type.Boolean()) },
    handler: ({ agent, unread }, { project, config }) => ({
      timeZone: config.timeZone,
      notifications: readNotifications(project).filter(
        (each) => (!agent || each.agent === agent) && !(unread && each.readAt),
      ),
    }),
  }),

  markRead: operation({
    summary: 'Marks notifications as read: those named, or else all',
    effect: 'write',
    input: { ids: Type.Optional(Type.Array(Id)) },
    handler: ({ ids }, { project, now }) =>
      project.transact((tx) => {
        const all = readNotifications(tx);
        const unknown = ids?.find((id) => !all.some((each) => each.id === id));
        if (unknown)
          throw new AweekError(
            'EUNKNOWN_NOTIFICATION',
            `There is no notification "${unknown}".`,
            'List them with `aweek notifications`.',
          );
        const unread = all.filter(({ id, readAt }) => !readAt && (!ids || ids.includes(id)));
        for (const notification of unread) saveNotification(tx, { ...notification, readAt: toIso(now) });
        return { marked: unread.length };
      }),
  }),
};
