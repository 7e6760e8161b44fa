// Delivers one channel's notifications, so that a channel which hangs holds up nothing else: courier.js <project> <channel>
import { messageOf } from '../src/core/errors.ts';
import { deliverUnlessBusy } from '../src/notify/deliver.ts';
import { CHANNEL_NAMES } from '../src/notify/outbox.ts';
import { followProject } from '../src/store/followed-project.ts';
import { log } from '../src/store/log.ts';

const [projectDir = '', named] = process.argv.slice(2);
const project = followProject(projectDir);
const channel = CHANNEL_NAMES.find((name) => name === named);
if (channel)
  deliverUnlessBusy(project, process.env, channel).catch((error: unknown) =>
    log(project, process.env, `Could not go through the outbox: ${messageOf(error)}`),
  );
