// A patch as a list of files. Their lines are parsed only as far as they are shown, since a patch can hold millions.
import { parsePatch, type StructuredPatch } from 'diff';
import { type HunkData, parseDiff } from 'react-diff-view';
import { visible } from '../../../core/text/text.ts';

export interface PatchFile {
  /** Unique in its list. */
  key: string;
  path: string;
  renamedFrom?: string;
  /** What its lines do not tell, such as that it was renamed. */
  remarks: string[];
  added: number;
  removed: number;
  /** Its hunks, with their headers, as git prints them. */
  lines: string[];
}

const LONGEST_LINE = 2000;
/** Where a patch that was too large lost its middle. Every line of a file's own begins with a mark of git's. */
const CUT = /\n\[\d+ bytes left out\]\n/;
const MODES: Record<string, string> = { '100755': 'Executable', '120000': 'Symbolic link', '160000': 'Submodule' };

const pathIn = (name = ''): string => visible(name.replace(/^[ab]\//, '')).replaceAll('\n', '\\n');

function remarksOn(header: Partial<StructuredPatch>): string[] {
  const { isCreate, isDelete, isRename, isCopy, isBinary, oldMode, newMode, oldFileName } = header;
  return [
    isCreate && 'New',
    isDelete && 'Deleted',
    (isRename || isCopy) && `${isRename ? 'Renamed' : 'Copied'} from ${pathIn(oldFileName)}`,
    isBinary && 'Binary',
    newMode && (MODES[newMode] ?? (oldMode && 'No longer executable')),
  ].filter((remark) => typeof remark === 'string');
}

/** The library trims a name that git has not quoted, so "notes " would pass for "notes". */
const withQuotes = (line: string): string => line.replace(/^(---|\+\+\+) ([ab]\/[^"\\\t]*)\t?$/, '$1 "$2"');

function fileOf(section: string): PatchFile {
  const all = section.replace(/\n$/, '').split('\n');
  const first = all.findIndex((line) => line.startsWith('@@'));
  const [head, lines] = first < 0 ? [all, []] : [all.slice(0, first), all.slice(first)];
  // A comparison of two versions of a deliverable has a sentence in place of too many lines.
  const [, name, sentence] = /^diff a\/(.*) b\/\1\n(Over .*)/.exec(section) ?? [];
  const header: Partial<StructuredPatch> = sentence
    ? { newFileName: `b/${name}` }
    : (parsePatch(head.map(withQuotes).join('\n'))[0] ?? {});
  const path = pathIn(header.isDelete ? header.oldFileName : header.newFileName);
  return {
    // A file that becomes a link is deleted and then added.
    key: header.isDelete ? `${path} (deleted)` : path,
    path,
    renamedFrom: header.isRename ? pathIn(header.oldFileName) : undefined,
    remarks: [...remarksOn(header), ...(sentence ? [sentence] : [])],
    added: lines.filter((line) => line.startsWith('+')).length,
    removed: lines.filter((line) => line.startsWith('-')).length,
    lines,
  };
}

export const isCut = (patch: string): boolean => CUT.test(patch);

/** Its lines are not all there to be counted. */
function startOf(file: PatchFile): PatchFile {
  return { ...file, added: 0, removed: 0, remarks: [...file.remarks, 'Only its start is shown'] };
}

/** Those of `expected` that a cut has taken are listed without lines. */
export function filesOfPatch(patch: string, expected: readonly { path: string }[] = []): PatchFile[] {
  const [start = '', end] = patch.split(CUT);
  const sections = (text: string): string[] => text.split(/\n(?=diff )/).filter(Boolean);
  const before = sections(start);
  // The cut falls within a line, and after it within a file whose name and line numbers are lost.
  const cut = end === undefined ? undefined : before.pop()?.replace(/\n[^\n]*$/, '');
  const first = [...before.map(fileOf), ...(cut?.includes('\n@@') ? [startOf(fileOf(cut))] : [])];
  const last = sections(end ?? '')
    .slice(1)
    .map(fileOf);
  const shown = new Set([...first, ...last].flatMap(({ path, renamedFrom }) => [path, renamedFrom]));
  const leftOut = expected.map(({ path }) => pathIn(`b/${path}`)).filter((path) => !shown.has(path));
  return [...first, ...leftOut.map((path) => ({ ...wholeFile(path), key: path, remarks: ['Left out'] })), ...last];
}

/** A file's text as lines that nothing has changed. */
export function wholeFile(name: string, text?: string): PatchFile {
  const own = text ? text.replace(/\n$/, '').split('\n') : [];
  const lines = text ? [`@@ -1,${own.length} +1,${own.length} @@`, ...own.map((line) => ` ${line}`)] : [];
  return { key: `${name} (file)`, path: pathIn(`b/${name}`), remarks: [], added: 0, removed: 0, lines };
}

/** Line endings are spelt out only where a file mixes them, or a change would otherwise look like none. */
export function hunksOf(lines: readonly string[]): HunkData[] {
  const isAllCrlf = lines.every((line) => line.endsWith('\r') || /^[@\\]/.test(line));
  const shown = lines.map((whole) => {
    const line = isAllCrlf ? whole.replace(/\r$/, '') : whole;
    const rest = line.length - LONGEST_LINE;
    return visible(line.slice(0, LONGEST_LINE)) + (rest > 0 ? `… [${rest} more characters are not shown]` : '');
  });
  return parseDiff(['diff --git a/x b/x', '--- a/x', '+++ b/x', ...shown].join('\n'))[0]?.hunks ?? [];
}
