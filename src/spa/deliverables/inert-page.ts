// Turns an agent's HTML into a page that asks for nothing. The frame's sandbox stops scripts, forms and refreshes, and
// the policy stops every fetch. Neither stops a connection made in advance for a hint, a frame or a link, so those go.
import { type FileAt, fileBeside, isPicture } from './addresses.ts';
import { fetchFile, fetchText } from './whole-file.ts';

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'";
const DOCTYPE = '<!doctype html>';
const REMOVED =
  'script, noscript, template, link, meta, base, iframe, frame, frameset, fencedframe, object, embed, set, animate';
const NAMES_A_PLACE = /^(on.*|(.*:)?href|src|srcset|action|formaction|ping|poster|background|target|attributionsrc)$/i;
const THIS_PAGE = 'about:srcdoc';
const MAX_ATTACHED = 50;
const MAX_ATTACHED_BYTES = 32 * 1024 * 1024;
const MAX_ROUNDS = 4;

/** A parsed document has no window, so it loads and runs nothing. */
const parse = (html: string): Document => new DOMParser().parseFromString(DOCTYPE + html, 'text/html');

function isHarmless(element: Element, attribute: string): boolean {
  if (!NAMES_A_PLACE.test(attribute)) return true;
  const value = element.getAttribute(attribute) ?? '';
  if (element.matches('img, image')) return /(src|href)$/.test(attribute) && value.startsWith('data:image/');
  return attribute.endsWith('href') && value.startsWith(element.matches('a, area') ? `${THIS_PAGE}#` : '#');
}

/** Returns whether anything had to go. A named field can hide a form's members: a hidden method throws, so only those are used. */
function strip(page: Document): boolean {
  const removed = page.querySelectorAll(REMOVED);
  for (const element of removed) element.remove();
  let changed = removed.length > 0;
  for (const element of page.querySelectorAll('*')) {
    for (const attribute of element.getAttributeNames().filter((name) => !isHarmless(element, name))) {
      element.removeAttribute(attribute);
      changed = true;
    }
  }
  return changed;
}

function dataUrlOf(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/** Copies in the pictures and style sheets from the page's own folder. One that is missing or too large is left out. */
async function attachFiles(page: Document, from: FileAt): Promise<void> {
  let room = MAX_ATTACHED_BYTES;
  const wanted = [...page.querySelectorAll('img[src], link[rel~=stylesheet i]')].flatMap((element) => {
    const isImage = element.matches('img');
    const file = fileBeside(from, element.getAttribute(isImage ? 'src' : 'href') ?? '');
    return file && isImage === isPicture(file.path) ? { element, file, isImage } : [];
  });
  for (const { element, file, isImage } of wanted.slice(0, MAX_ATTACHED)) {
    const response = await fetchFile(file).catch(() => undefined);
    const size = Number(response?.headers.get('Content-Length'));
    if (!response || size > room) {
      await response?.body?.cancel();
      continue;
    }
    room -= size;
    if (isImage) element.setAttribute('src', await dataUrlOf(await response.blob()));
    else element.replaceWith(Object.assign(page.createElement('style'), { textContent: await response.text() }));
  }
}

/** A link within the page keeps working. Any other shows its address when it is pointed at. */
function redirectLinks(page: Document): void {
  for (const link of page.querySelectorAll('a[href], area[href]')) {
    const href = link.getAttribute('href') ?? '';
    if (href.startsWith('#')) link.setAttribute('href', THIS_PAGE + href);
    else link.setAttribute('title', href);
  }
}

/** Null for markup that cannot be made safe. */
export async function inertPage(file: FileAt): Promise<string | null> {
  const source = await fetchText(file);
  try {
    let page = parse(source);
    await attachFiles(page, file);
    redirectLinks(page);
    strip(page);
    // Crafted markup means something else once it is written out, so what counts is how the very text parses.
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const html = String(page.documentElement.outerHTML);
      page = parse(html);
      if (!strip(page)) return `${DOCTYPE}<meta http-equiv="Content-Security-Policy" content="${POLICY}">${html}`;
    }
  } catch {
    // The page has hidden one of the DOM's methods.
  }
  return null;
}
