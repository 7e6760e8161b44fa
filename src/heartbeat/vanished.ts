// A scheduled tick has nobody reading its output, and a project that has vanished has no outbox. So the owner is told
// directly, once, through the channels that the last snapshot knows.
import { describeVanished, RESTORE, vanishedFrom } from '../backup/losses.ts';
import { CONFIG, DATA } from '../backup/paths.ts';
import { Repository } from '../backup/repository.ts';
import { DEFAULT_SETTINGS } from '../core/config.ts';
import type { Environment } from '../files/environment.ts';
import { command } from '../notify/command.ts';
import { desktop } from '../notify/desktop.ts';
import { slack } from '../notify/slack/channel.ts';
import { Project } from '../store/project.ts';
import { toNotification } from '../store/records/notifications.ts';
import { SLACK_CONFIG } from '../store/records/slack-settings.ts';

/** A project whose only files are a few from a snapshot. */
class SnapshotProject extends Project {
  private readonly texts: Map<string, string>;

  constructor(dir: string, texts: Map<string, string>) {
    super(dir);
    this.texts = texts;
  }

  override readText(path: string): string | undefined {
    return this.texts.get(`${DATA}/${path}`);
  }
}

export async function notifyOfVanishedProject({ dir }: Project, env: Environment): Promise<void> {
  const vanished = vanishedFrom(dir, env);
  if (!vanished || vanished.vault.read('announced') === vanished.latest.id) return;
  const { vault, latest } = vanished;
  vault.write('announced', latest.id);
  const repository = Repository.of(vault, env);
  const wanted = repository.files(latest.tree).filter(({ path }) => [CONFIG, `${DATA}/${SLACK_CONFIG}`].includes(path));
  const texts = new Map([...repository.read(wanted)].map(([{ path }, bytes]) => [path, bytes.toString()]));
  const config = { ...DEFAULT_SETTINGS, ...JSON.parse(texts.get(CONFIG)?.trim() ?? '{}') };
  const body = `${describeVanished(vanished)} Nothing runs until you run \`${RESTORE}\` there.`;
  const notice = { key: `vanished:${latest.id}`, title: 'The team has vanished', body, mend: RESTORE };
  const notification = toNotification({ kind: 'problem', ...notice }, Date.now());
  const delivery = { project: new SnapshotProject(dir, texts), config, env };
  await Promise.allSettled([desktop, command, slack].map((channel) => channel(notification, delivery)));
}
