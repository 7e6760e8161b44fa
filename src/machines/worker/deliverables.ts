// A task's deliverables on a machine: fetched before its run, and sent home as they change.
import { rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { type Mask, maskOf } from '../../core/secrets/mask.ts';
import { asName } from '../../core/text/quote.ts';
import { removeTree } from '../../files/folders.ts';
import { stampOf } from '../../files/stamp.ts';
import { decodeText, exists } from '../../files/text-file.ts';
import { type Entry, walk } from '../../files/walk.ts';
import type { Order } from '../protocol.ts';
import { describeLimit, LIMITS, makeRealFolder, partsOf, Receiver, sendFile } from '../transfer.ts';
import type { Home } from './home.ts';
import type { Mirror } from './mirror.ts';

const DELIVERABLE = /^agents\/[a-z0-9-]+\/artifacts\/([\w-]+)\/./;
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

  /** What a run that was cut off has left is newer than what home has, so it stays if its conversation goes on. */
  async fetch({ files, script }: Order): Promise<void> {
    const keepsOwn = script.resume !== undefined && exists(this.#unsentMark(this.#taskId));
    makeRealFolder(this.#dataDir, this.#folder);
    if (!keepsOwn) {
      this.clear();
      makeRealFolder(this.#dataDir, this.#folder);
    }
    const names = files.filter((name) => {
      const taskId = DELIVERABLE.exec(name)?.[1];
      return taskId && !exists(this.#unsentMark(taskId));
    });
    const receiver = new Receiver(this.#dataDir, '.', LIMITS.deliverables);
    this.#home.onPiece = (piece) => names.includes(piece.name) && receiver.accept(piece);
    if (names.length > 0) await this.#home.ask({ call: 'files', names }).finally(() => receiver.close());
    this.#home.onPiece = () => {};
    writeFileSync(this.#unsentMark(this.#taskId), '');
    for (const name of files.filter((each) => each.startsWith(`${this.#folder}/`)))
      this.#atHome.set(relative(this.#folder, name), keepsOwn ? '' : stampOf(join(this.#dataDir, name)));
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
  clear(): void {
    removeTree(this.path);
    rmSync(this.#unsentMark(this.#taskId), { force: true });
  }

  /** It lies there for as long as the task's deliverables may be newer than home's. */
  #unsentMark(taskId: string): string {
    return join(this.#mirror.folder, `${taskId}.unsent`);
  }

  async #send(name: string, { path, stats }: Entry): Promise<string | undefined> {
    const stamp = stampOf(join(this.#dataDir, path));
    if (this.#atHome.get(name) === stamp) return undefined;
    let bytes: Buffer;
    try {
      bytes = Buffer.concat([...partsOf(join(this.#dataDir, path), stats)]);
    } catch (error) {
      return messageOf(error);
    }
    if (this.#secrets.some((secret) => bytes.includes(secret))) {
      try {
        bytes = Buffer.from(this.#mask(decodeText(bytes, name)));
      } catch {
        return 'it holds a secret of this machine, and only text can be masked.';
      }
    }
    const file = { name: this.#mask(name), isExecutable: (stats.mode & 0o100) !== 0 };
    await sendFile(file, [bytes], (piece) => this.#home[piece.isLast ? 'ask' : 'tell']({ call: 'deliver', piece }));
    this.#atHome.set(name, stamp);
    return undefined;
  }
}
