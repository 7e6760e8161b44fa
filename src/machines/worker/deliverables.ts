// A task's deliverables on a machine: fetched before its run, and sent home as they change.
import { rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { type Mask, maskOf } from '../../core/secrets/mask.ts';
import { asName } from '../../core/text/quote.ts';
import { removeTree } from '../../files/folders.ts';
import { stampOf } from '../../files/stamp.ts';
import { exists } from '../../files/text-file.ts';
import { type Entry, statsOf, walk } from '../../files/walk.ts';
import type { Order } from '../protocol.ts';
import { describeLimit, LIMITS, makeRealFolder, partsOf, Receiver, sendFile, withoutSecrets } from '../transfer.ts';
import type { Home } from './home.ts';
import type { Mirror } from './mirror.ts';

const DELIVERABLES = /^agents\/[a-z0-9-]+\/artifacts\/[\w-]+(?=\/)/;
const MAX_NAMED = 5;

export class Deliverables {
  readonly path: string;
  readonly #home: Home;
  readonly #mirror: Mirror;
  readonly #taskId: string;
  readonly #dataDir: string;
  readonly #folder: string;
  readonly #secrets: readonly string[];
  readonly #mask: Mask;
  /** By name, how each file that home has looked here when it was last sent or fetched. */
  readonly #atHome = new Map<string, string>();

  constructor(home: Home, mirror: Mirror, task: { id: string; agent: string }, secrets: readonly string[]) {
    this.#home = home;
    this.#mirror = mirror;
    this.#taskId = task.id;
    this.#dataDir = join(mirror.repository.projectDir, '.aweek');
    this.#folder = `agents/${task.agent}/artifacts/${task.id}`;
    this.#secrets = secrets;
    this.#mask = maskOf({ forms: secrets });
    this.path = join(this.#dataDir, this.#folder);
  }

  /** What a task has not sent home yet stays, for as long as its conversation goes on here. */
  async fetch({ files, script, underWay }: Order): Promise<void> {
    const goesOnHere = (taskId: string): boolean =>
      taskId === this.#taskId ? script.resume !== undefined : underWay.includes(taskId);
    const folders = new Set([this.#folder, ...files.flatMap((name) => DELIVERABLES.exec(name)?.[0] ?? [])]);
    const names: string[] = [];
    for (const folder of folders) {
      const mark = this.#unsentMark(basename(folder));
      const isNewer = exists(mark) && goesOnHere(basename(folder));
      makeRealFolder(this.#dataDir, dirname(folder));
      // Another run may be reading a folder that only holds copies, so that one is written over instead.
      if (!isNewer && (exists(mark) || folder === this.#folder)) removeTree(join(this.#dataDir, folder));
      if (!isNewer) rmSync(mark, { force: true });
      const inIt = files.filter((name) => name.startsWith(`${folder}/`));
      names.push(...inIt.filter((name) => !isNewer || !statsOf(join(this.#dataDir, name))));
    }
    makeRealFolder(this.#dataDir, this.#folder);
    const receiver = new Receiver(this.#dataDir, '.', LIMITS.deliverables);
    this.#home.onPiece = (piece) => names.includes(piece.name) && receiver.accept(piece);
    if (names.length > 0) await this.#home.ask({ call: 'files', names }).finally(() => receiver.close());
    this.#home.onPiece = () => {};
    writeFileSync(this.#unsentMark(this.#taskId), '');
    // A file that home has kept back must not pass for one that the agent has deleted.
    for (const name of files.filter((each) => each.startsWith(`${this.#folder}/`))) {
      const stamp = stampOf(join(this.#dataDir, name));
      if (stamp) this.#atHome.set(relative(this.#folder, name), names.includes(name) ? stamp : '');
    }
  }

  /** Gives a sentence for each file that cannot go. Links and the like are no deliverables, and stay behind unnamed. */
  async sendHome(): Promise<string[]> {
    const { entries, whole } = walk(this.#dataDir, this.#folder);
    const files = new Map(
      entries.filter(({ stats }) => stats.isFile()).map((file) => [relative(this.#folder, file.path), file]),
    );
    // A folder that could not be listed to its end may still hold them.
    const gone = whole ? [...this.#atHome.keys()].filter((name) => !files.has(name)) : [];
    if (gone.length > 0) await this.#home.ask({ call: 'withdraw', names: this.#mask(gone) });
    for (const name of gone) this.#atHome.delete(name);

    const flaws: string[] = [];
    const room = { ...LIMITS.deliverables };
    for (const [name, file] of files) {
      const fits = file.stats.size <= room.bytes && room.files > 0;
      if (fits) Object.assign(room, { bytes: room.bytes - file.stats.size, files: room.files - 1 });
      const flaw = fits
        ? await this.#send(name, file)
        : `deliverables may come to ${describeLimit(LIMITS.deliverables)}.`;
      if (flaw) flaws.push(`${asName(name)} cannot be sent to the owner: ${flaw}`);
    }
    return flaws.slice(0, MAX_NAMED);
  }

  /** Call it once home has them all. */
  markSent(): void {
    rmSync(this.#unsentMark(this.#taskId), { force: true });
  }

  /** It lies there for as long as the task's deliverables may be newer than home's. */
  #unsentMark(taskId: string): string {
    return join(this.#mirror.folder, `${taskId}.unsent`);
  }

  async #send(name: string, { path, stats }: Entry): Promise<string | undefined> {
    const stamp = stampOf(join(this.#dataDir, path));
    if (this.#atHome.get(name) === stamp) return undefined;
    let bytes: Buffer | undefined;
    try {
      bytes = withoutSecrets(Buffer.concat([...partsOf(join(this.#dataDir, path), stats)]), this.#secrets);
    } catch (error) {
      return messageOf(error);
    }
    if (!bytes) return 'it holds a secret of this machine, and only text can be masked.';
    const file = { name: this.#mask(name), isExecutable: (stats.mode & 0o100) !== 0 };
    await sendFile(file, [bytes], (piece) => this.#home[piece.isLast ? 'ask' : 'tell']({ call: 'deliver', piece }));
    this.#atHome.set(name, stamp);
    return undefined;
  }
}
