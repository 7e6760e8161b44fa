// A scratch project beside a fake Slack, with every process pointed at the fake.
import { onTestFinished } from 'vitest';
import { type BridgeState, startBridge } from '../../src/slack/bridge.ts';
import { eventually, type SandboxOptions, sandbox } from '../support/sandbox.ts';
import { APP_TOKEN, BOT_TOKEN, fakeSlack, OWNER } from './fake-slack.ts';

export const CREDENTIALS = { SLACK_BOT_TOKEN: BOT_TOKEN, SLACK_APP_TOKEN: APP_TOKEN, SLACK_ALLOWED_USERS: OWNER };
export const SLACK_CONFIG = '.aweek/channels/slack/config.json';

/** Claude Code bypasses permissions for root only where it is told that it is in a sandbox. */
const AS_ANY_USER = { IS_SANDBOX: '1' };

export async function workspace({ credentials = true, ...options }: SandboxOptions & { credentials?: boolean } = {}) {
  const slack = await fakeSlack();
  const box = await sandbox(options);
  Object.assign(box.env, AS_ANY_USER, { SLACK_API_URL: slack.url }, credentials && CREDENTIALS);

  /** The bridge in this process. */
  function bridge(env = {}) {
    const states: BridgeState[] = [];
    const started = startBridge({
      projectDir: box.dir,
      env: { ...box.env, ...env },
      onChange: (state) => states.push(state),
    });
    onTestFinished(() => started.stop());
    const reaches = (status: BridgeState['status']) =>
      eventually(() => started.state.status === status && started.state);
    return Object.assign(started, { states, reaches });
  }
  const json = (path: string) => JSON.parse(box.read(`.aweek/channels/slack/${path}`));
  return { box, slack, bridge, json };
}

/** A workspace whose bridge is starting. */
export async function chatting(options: Parameters<typeof workspace>[0] = {}) {
  const made = await workspace(options);
  return { ...made, running: made.bridge() };
}

/** A promise that holds a scripted answer until it is released. */
export function latch() {
  let release: () => void;
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  return { held, release };
}
