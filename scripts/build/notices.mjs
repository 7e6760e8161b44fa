// The licences of the packages whose code ends up in dist/.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';

const PACKAGE_FOLDER = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/;
/** The helpers that the build tools add to a bundle have no file. */
const TOOL_HELPER = /^\0(vite|rolldown)\//;
const CSS_PACKAGE_IMPORT = /@(?:import|plugin)\s+["']((?:@[\w.-]+\/)?\w[\w.-]*)["'/]/g;
const NOTICE_FILE = /^(licen[cs]e|copying|notice|third.party)/i;
/** An old package may give its copyright and licence only at the end of its README. */
const LICENCE_SECTION = /^(?:#+ )?Licen[cs]e$[\s\S]*Copyright[\s\S]*/im;

function folderOf(name, importer) {
  const folders = createRequire(importer).resolve.paths(name);
  return folders.map((folder) => join(folder, name)).find((folder) => existsSync(folder));
}

/** Adds to `folders` each package that a build takes code, styles or assets from. */
export function collectPackages(folders) {
  return {
    name: 'collect-packages',
    // Tailwind inlines a stylesheet's imports itself, so the bundler never sees them as modules.
    load(id) {
      if (!id.endsWith('.css')) return;
      for (const [, name] of readFileSync(id, 'utf8').matchAll(CSS_PACKAGE_IMPORT)) folders.add(folderOf(name, id));
    },
    enforce: 'pre',
    generateBundle(_, bundle) {
      for (const { modules = {}, originalFileNames = [] } of Object.values(bundle)) {
        const used = Object.keys(modules).filter((id) => modules[id].renderedLength > 0 || id.endsWith('.css'));
        for (const id of [...used, ...originalFileNames.map((path) => resolve(this.environment.config.root, path))]) {
          const tool = TOOL_HELPER.exec(id)?.[1];
          const folder = tool ? folderOf(tool, import.meta.resolve('vite')) : PACKAGE_FOLDER.exec(id)?.[0];
          if (folder) folders.add(folder);
        }
      }
    },
  };
}

function noticeOf(folder) {
  const { name, version, license, licenses } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const textsOf = (names) =>
    readdirSync(folder)
      .filter((file) => names.test(file))
      .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  const own = textsOf(NOTICE_FILE);
  const texts = own.length > 0 ? own : textsOf(/^readme/i).flatMap((text) => LICENCE_SECTION.exec(text)?.[0] ?? []);
  if (texts.length === 0) throw new Error(`${name} is bundled, but has no licence file to ship with it.`);
  return [`## ${name} ${version} (${license ?? licenses[0].type})`, ...texts].join('\n\n');
}

export function noticesFor(folders) {
  const notices = [...new Set([...folders].map(noticeOf))].sort();
  const opening = "aweek's programs and dashboard include code from these packages, under these licences.";
  return `${[opening, ...notices].join(`\n\n${'='.repeat(80)}\n`)}\n`;
}
