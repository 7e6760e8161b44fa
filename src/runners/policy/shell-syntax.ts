// Enough of the shell's grammar to see which commands a line holds and where it redirects. Nothing is expanded.

export interface SimpleCommand {
  /** With quotes removed. */
  words: string[];
  reads: string[];
  writes: string[];
}

export interface CommandLine {
  /** In the order they run, those inside `$(...)` and backticks included. */
  commands: SimpleCommand[];
  /** Holds a substitution or an unclosed quote, so its words are not all that it would run. */
  computed: boolean;
}

const REDIRECTION = /&>>?|<<<|<<-?|<>|[<>]&|>[>|]?|</y;
const MAX_NESTING = 50;

export function parseCommandLine(source: string): CommandLine {
  const reader = new Reader(source, { commands: [], computed: false }, 0);
  reader.readList();
  return reader.line;
}

class Reader {
  readonly line: CommandLine;
  readonly #source: string;
  #depth: number;
  #at = 0;

  constructor(source: string, line: CommandLine, depth: number) {
    this.#source = source;
    this.line = line;
    this.#depth = depth;
  }

  /** Reads commands up to `closer`, or to the end. */
  readList(closer?: string): void {
    const documents: { delimiter: string; expands: boolean }[] = [];
    let command: SimpleCommand = { words: [], reads: [], writes: [] };
    const finish = (): void => {
      if (command.words.length + command.reads.length + command.writes.length > 0) this.line.commands.push(command);
      command = { words: [], reads: [], writes: [] };
    };
    for (let char = this.#peek(); char && char !== closer; char = this.#peek()) {
      if (this.#take(/[ \t]+|\\\n|#[^\n]*|\d+(?=[<>])/y)) continue;
      if (this.#take(/[<>]\(/y)) {
        this.#readSubstitution(')');
        continue;
      }
      const redirection = this.#take(REDIRECTION);
      if (redirection) {
        this.#take(/[ \t]+/y);
        const expands = !/['"\\]/.test(this.#peek());
        const target = this.#readWord(closer);
        if (/^<<-?$/.test(redirection)) documents.push({ delimiter: target, expands });
        else if (redirection === '<') command.reads.push(target);
        else if (redirection !== '<<<' && !(redirection.endsWith('&') && /^[\d-]+$/.test(target))) {
          command.writes.push(target);
        }
      } else if (this.#take(/[;&|()\n]/y)) {
        finish();
        if (char === '\n') for (const document of documents.splice(0)) this.#skipDocument(document);
      } else command.words.push(this.#readWord(closer));
    }
    finish();
    this.#at += 1;
  }

  #readWord(closer?: string): string {
    let word = '';
    for (let char = this.#peek(); char && char !== closer && !/[ \t\n;&|()<>]/.test(char); char = this.#peek()) {
      // Bash reads $'...' with escapes of its own, which could spell anything.
      if (this.#take(/\$(?=')/y)) this.line.computed = true;
      else if (this.#take(/'/y)) word += (this.#take(/[^']+/y) ?? '') + this.#close("'");
      else if (this.#take(/"/y)) word += this.#readExpanding('"') + this.#close('"');
      else word += this.#readPiece(/\\[\s\S]/y);
    }
    return word;
  }

  #readExpanding(end?: string): string {
    let text = '';
    while (this.#peek() && this.#peek() !== end) text += this.#readPiece(/\\[$`"\\\n]/y);
    return text;
  }

  /** One character, escape or substitution. A substitution leaves a `$`, as a variable does. */
  #readPiece(escapes: RegExp): string {
    const escaped = this.#take(escapes);
    if (escaped) return escaped === '\\\n' ? '' : escaped.slice(1);
    const opener = this.#take(/\$\(|`/y);
    if (opener) {
      this.#readSubstitution(opener === '`' ? '`' : ')');
      return '$';
    }
    // Anything but a plain ${NAME} may assign, evaluate or quote by rules of its own.
    if (this.#take(/\$(?=\[|\{(?!\w+\}))/y)) {
      this.line.computed = true;
      return '$';
    }
    return this.#source[this.#at++] ?? '';
  }

  #readSubstitution(closer: string): void {
    this.line.computed = true;
    if (this.#depth >= MAX_NESTING) return;
    this.#depth += 1;
    this.readList(closer);
    this.#depth -= 1;
  }

  #skipDocument({ delimiter, expands }: { delimiter: string; expands: boolean }): void {
    for (let row = this.#take(/[^\n]*\n|[^\n]+/y); row; row = this.#take(/[^\n]*\n|[^\n]+/y)) {
      if (row.trim() === delimiter) return;
      if (expands) new Reader(row, this.line, this.#depth + 1).#readExpanding();
    }
  }

  #close(quote: string): '' {
    if (this.#peek() !== quote) this.line.computed = true;
    this.#at += 1;
    return '';
  }

  #peek(): string {
    return this.#source[this.#at] ?? '';
  }

  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const taken = pattern.exec(this.#source)?.[0];
    this.#at += taken?.length ?? 0;
    return taken;
  }
}
