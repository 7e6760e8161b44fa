import { shellQuote } from '../../core/text/text.ts';

/** An aweek command line, whatever its words hold. */
export function aweek(...words: string[]): string {
  return ['aweek', ...words.map(shellQuote)].join(' ');
}

/**
 * Quotes do not stop a terminal from acting on a pasted control character, nor an invisible one from disguising a
 * command. `shellQuote` leaves each inside single quotes, so it can step out of them and be spelled in bytes.
 */
export function pasteable(command: string): string {
  return command.replace(/[\p{Cc}\p{Cf}\u2028\u2029]+/gu, (unseen) => {
    const bytes = [...new TextEncoder().encode(unseen)].map((byte) => `\\x${byte.toString(16).padStart(2, '0')}`);
    return `'$'${bytes.join('')}''`;
  });
}
