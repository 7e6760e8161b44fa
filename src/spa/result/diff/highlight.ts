// Colours for a diff's lines, and marks on the words that changed.
import { type ChangeData, type HunkData, type HunkTokens, markEdits, type TokenNode, tokenize } from 'react-diff-view';
import { refractor } from 'refractor';
import jsx from 'refractor/jsx';
import toml from 'refractor/toml';
import tsx from 'refractor/tsx';

for (const grammar of [jsx, tsx, toml]) refractor.register(grammar);

/** Grammars and the search for changed words take far longer than in proportion on long or crafted text. */
const LINES_AT_A_TIME = 150;
const LONGEST_COLOURED = 15_000;
const LONGEST_COMPARED = 4000;

const ALIASES = new Map(
  Object.entries({ mjs: 'js', cjs: 'js', mts: 'ts', cts: 'ts', rs: 'rust', h: 'c', cc: 'cpp', hpp: 'cpp', pl: 'perl' }),
);

function languageOf(path: string): string | undefined {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? '';
  const name = ALIASES.get(ending) ?? ending;
  return refractor.listLanguages().includes(name) ? name : undefined;
}

const lengthOf = (changes: ChangeData[]): number => changes.reduce((sum, { content }) => sum + content.length, 0);
const textOf = (tokens: TokenNode[]): string =>
  tokens.map(({ value, children = [] }) => value ?? textOf(children)).join('');

/** `tokenize` pads its text out to the first line's number, so each piece is numbered from 1. */
function renumbered(changes: ChangeData[]): ChangeData[] {
  let [before, after] = [0, 0];
  return changes.map((change) => {
    // `markEdits` miscounts a block that begins with an empty line.
    const content = change.content || ' ';
    if (change.type === 'normal') return { ...change, content, oldLineNumber: ++before, newLineNumber: ++after };
    return { ...change, content, lineNumber: change.type === 'delete' ? ++before : ++after };
  });
}

function addPiece(tokens: HunkTokens, hunk: HunkData, changes: ChangeData[], language: string | undefined): void {
  const own = renumbered(changes);
  const piece = [{ ...hunk, changes: own }];
  const isComparable = lengthOf(changes.filter(({ type }) => type !== 'normal')) <= LONGEST_COMPARED;
  const enhancers = isComparable ? [markEdits(piece)] : [];
  const highlight = (text: string, name: string): unknown => refractor.highlight(text, name).children;
  const found = tokenize(
    piece,
    language ? { highlight: true, refractor: { highlight }, language, enhancers } : { enhancers },
  );
  const numberOf = (change: ChangeData): number =>
    change.type === 'normal' ? change.newLineNumber : change.lineNumber;
  for (const [index, change] of changes.entries()) {
    const side = change.type === 'delete' ? 'old' : 'new';
    const line = found[side][numberOf(own[index] ?? change) - 1];
    // A line whose colouring would alter its text stays plain.
    if (line && textOf(line) === change.content) tokens[side][numberOf(change) - 1] = line;
  }
}

/** It gives way to the page between pieces, and stops when `signal` says so. */
export async function highlightHunks(path: string, hunks: HunkData[], signal: AbortSignal): Promise<HunkTokens> {
  const tokens: HunkTokens = { old: [], new: [] };
  const language = languageOf(path);
  for (const hunk of hunks) {
    for (let start = 0; start < hunk.changes.length && !signal.aborted; start += LINES_AT_A_TIME) {
      const changes = hunk.changes.slice(start, start + LINES_AT_A_TIME);
      if (lengthOf(changes) <= LONGEST_COLOURED) addPiece(tokens, hunk, changes, language);
      await new Promise((resume) => setTimeout(resume));
    }
  }
  return tokens;
}
