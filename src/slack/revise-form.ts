// The modal in which Revise asks for the owner's words.
import { Type } from '@sinclair/typebox';
import type { ModalView } from '@slack/web-api';
import { SlackThread } from '../core/fields.ts';
import { clip } from '../core/text/text.ts';
import { conforms } from '../core/validate.ts';
import { plainText } from '../notify/slack/buttons.ts';
import { escapeText } from '../notify/slack/text.ts';
import type { Press } from './channel.ts';

const Submission = Type.Object({
  type: Type.Literal('view_submission'),
  user: Type.Object({ id: Type.String() }),
  view: Type.Object({
    callback_id: Type.Literal('revise'),
    private_metadata: Type.String(),
    state: Type.Object({
      values: Type.Object({ words: Type.Object({ words: Type.Object({ value: Type.String() }) }) }),
    }),
  }),
});

export function reviseForm({ threadKey, messageId }: Press, question: string): ModalView {
  return {
    type: 'modal',
    callback_id: 'revise',
    private_metadata: `${threadKey} ${messageId}`,
    title: plainText('Revise'),
    submit: plainText('Send back'),
    close: plainText('Cancel'),
    blocks: [
      {
        type: 'input',
        block_id: 'words',
        label: plainText(clip(escapeText(question), 2000)),
        element: { type: 'plain_text_input', action_id: 'words', multiline: true, focus_on_load: true },
      },
    ],
  };
}

/** A form that has been sent is the press that opened it, now with words. */
export function readReviseForm(payload: unknown): Press | undefined {
  if (!conforms(Submission, payload)) return undefined;
  const { user, view } = payload;
  const [threadKey, messageId] = view.private_metadata.split(' ');
  if (!conforms(SlackThread, threadKey) || !messageId) return undefined;
  const words = view.state.values.words.words.value.trim();
  return { type: 'press', threadKey, messageId, user: user.id, action: 'revise', words };
}
