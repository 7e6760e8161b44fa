// Agents write this text. HTML in it stays text, and nothing is fetched but the files in a deliverable's own folder.
// A link leads only to those files, to a heading, to the web or to mail.
import { type ComponentProps, createContext, type MouseEvent, memo, type ReactNode, useContext, useMemo } from 'react';
import ReactMarkdown, { type Components, type ExtraProps, type Options } from 'react-markdown';
import remarkFrontmatter from 'remark-frontmatter';
import remarkGfm from 'remark-gfm';
import { type FileAt, fileBeside, fileUrl, isPicture } from '../deliverables/addresses.ts';
import { Picture } from '../deliverables/picture.tsx';
import { FileLink } from '../shell/sheet-links.tsx';
import { Marked, useSoughtTerms } from './found.tsx';
import { Scroller } from './layout.tsx';

type Element = NonNullable<ExtraProps['node']>;

const Source = createContext<FileAt | undefined>(undefined);
const InLink = createContext(false);

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Headings get no ids, which could pass for the page's own, so a link's heading is found by its words. */
function jump(event: MouseEvent<HTMLAnchorElement>): void {
  event.preventDefault();
  const wanted = lettersOf([...new URLSearchParams(event.currentTarget.hash.slice(1)).keys()].join(''));
  const places = event.currentTarget.closest('.prose')?.querySelectorAll('h1, h2, h3, h4, h5, h6, [id]') ?? [];
  [...places].find(({ id, textContent }) => lettersOf(id || (textContent ?? '')) === wanted)?.scrollIntoView();
}

function Anchor({ id, href = '', children }: ComponentProps<'a'>): ReactNode {
  const source = useContext(Source);
  const label = <InLink value={true}>{children}</InLink>;
  if (/^(https?:\/\/|mailto:)/i.test(href)) {
    return (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {label}
      </a>
    );
  }
  if (href.startsWith('#')) {
    return (
      <a id={id} href={href} onClick={jump}>
        {label}
      </a>
    );
  }
  const file = source && fileBeside(source, href);
  return file ? <FileLink file={file}>{label}</FileLink> : children;
}

function Illustration({ alt, src = '' }: ComponentProps<'img'>): ReactNode {
  const source = useContext(Source);
  const isLinked = useContext(InLink);
  const file = source && fileBeside(source, src);
  const notLoaded = <span className="text-faint">[Image not loaded: {alt || src}]</span>;
  if (!file || !isPicture(file.path)) return notLoaded;
  return (
    <Picture src={fileUrl(file)} name={alt || src} enlarges={!isLinked}>
      {notLoaded}
    </Picture>
  );
}

const components: Components = {
  a: Anchor,
  img: Illustration,
  input: ({ checked }) => <input type="checkbox" disabled checked={checked} aria-label="Done" />,
  mark: ({ children }) => <Marked>{String(children)}</Marked>,
  table: ({ children }) => (
    <Scroller label="Table">
      <table>{children}</table>
    </Scroller>
  ),
};

/** Hands each piece of text to `Marked`. */
function offerText(parent: Pick<Element, 'children'>): void {
  parent.children = parent.children.map((node) => {
    if (node.type === 'element') offerText(node);
    const hasWords = 'value' in node && node.value.trim() !== '';
    return hasWords ? { type: 'element', tagName: 'mark', properties: {}, children: [node] } : node;
  });
}

const toHtml: Options['remarkRehypeOptions'] = {
  handlers: {
    yaml: (_, { value }: { value: string }) => ({
      type: 'element',
      tagName: 'pre',
      properties: { className: ['front-matter'] },
      children: [{ type: 'text', value }],
    }),
  },
};

export default memo(function RenderedMarkdown(props: Partial<FileAt> & { children: string }): ReactNode {
  const { agent, path, children } = props;
  const isSearched = useSoughtTerms().length > 0;
  return (
    <Source value={useMemo(() => (agent && path ? { agent, path } : undefined), [agent, path])}>
      <ReactMarkdown
        remarkPlugins={[remarkGfm, remarkFrontmatter]}
        remarkRehypeOptions={toHtml}
        rehypePlugins={isSearched ? [() => offerText] : []}
        components={components}
      >
        {children}
      </ReactMarkdown>
    </Source>
  );
});
