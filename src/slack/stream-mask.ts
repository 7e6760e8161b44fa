import { type Mask, maskOf, type Secrets } from '../core/secrets/mask.ts';

/** Text is never cut inside a word, since some secrets are recognised by their shape, or inside a surrogate pair. */
const MID_WORD = /[\w.\uD800-\uDBFF-]/;

/** Masks text that comes in pieces, by holding back an end that may be the start of a secret. */
export class StreamMask {
  readonly whole: Mask;
  readonly #secrets: readonly string[];
  #held = '';

  constructor(secrets: Secrets) {
    this.#secrets = secrets.forms;
    this.whole = maskOf(secrets);
  }

  /** What may be shown now. */
  next(piece: string): string {
    this.#held += piece;
    let cut = this.#held.length;
    while (cut > 0 && (MID_WORD.test(this.#held.charAt(cut - 1)) || this.#cutsSecret(cut))) cut--;
    return this.#release(cut);
  }

  rest(): string {
    return this.#release(this.#held.length);
  }

  #cutsSecret(cut: number): boolean {
    return this.#secrets.some((secret) => {
      for (let at = Math.max(0, cut - secret.length + 1); at < cut; at++)
        if (secret.startsWith(this.#held.slice(at, at + secret.length))) return true;
      return false;
    });
  }

  #release(cut: number): string {
    const text = this.#held.slice(0, cut);
    this.#held = this.#held.slice(cut);
    return this.whole(text);
  }
}
