// The interface to a messaging service. Turns, threads and buttons know nothing of Slack beyond it.

interface Inbound {
  threadKey: string;
  messageId: string;
  user: string;
}

export const isReply = ({ threadKey, messageId }: Inbound): boolean => !threadKey.endsWith(`:${messageId}`);

/** A message that was not written to aweek just now. */
export interface Quotation {
  author: string;
  text: string;
  /** The member who typed all of it. Absent if any of it is forwarded, attached or an app's. */
  writtenBy?: string;
  /** aweek posted it. */
  isOwn: boolean;
}

export interface History {
  /** Oldest first. */
  messages: Quotation[];
  /** Why some or all of them are missing, in words for the sender. */
  flaw?: string;
}

export interface Message extends Inbound {
  type: 'message';
  /** As it was typed. */
  text: string;
  /** A DM or a mention, as opposed to something overheard in a channel. */
  addressed: boolean;
  isDirect: boolean;
  hasFiles: boolean;
  forwarded: Quotation[];
  /** The sender's workspace. */
  team: string;
}

export interface Press extends Inbound {
  type: 'press';
  action: string;
  /** The message as the service holds it, for `retireButtons`. */
  shown?: { text?: string; blocks?: { type: string }[] };
  /** With this, `askWords` can open a form for a few seconds. */
  trigger?: string;
  /** What was typed into that form. */
  words?: string;
}

export interface Activity {
  id: string;
  title: string;
  status: 'in_progress' | 'complete' | 'error';
}

/** An answer that is shown while it is written. */
export interface Reply {
  write(text: string): void;
  show(activity: Activity): void;
  /** Resolves with the text that could not be delivered, which is usually none. */
  end(): Promise<string>;
}

/** Text is given as it should be read. Escaping and size limits are the channel's concern. */
export interface ChatChannel {
  /** `onStop` is called when the reader stops the reply from the service's own controls. */
  reply(to: Message, onStop: () => void): Reply;
  /** Resolves with the text that could not be delivered. */
  say(threadKey: string, text: string): Promise<string>;
  /** What was said in the message's thread before it. It never rejects. */
  history(message: Message): Promise<History>;
  /** To the sender alone, and only if it can. */
  whisper(to: Message | Press, text: string): Promise<void>;
  /** Opens a form whose answer arrives as the same press, with `words`. False if it cannot. */
  askWords(press: Press, question: string): Promise<boolean>;
  /** Replaces a message's buttons with a line of text, if it can. */
  retireButtons(press: Pick<Press, 'threadKey' | 'messageId' | 'shown'>, text: string): Promise<void>;
}
