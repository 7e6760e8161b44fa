// Agents write this text. HTML in it stays text, an image is never fetched, and a link leads only to the web or to mail.
import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { Scroller } from './layout.tsx';

const components: Components = {
  a: ({ href, children }) =>
    href && /^(https?:\/\/|mailto:)/i.test(href) ? (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    ) : (
      children
    ),
  img: ({ alt, src }) => <span className="text-faint">[Image not loaded: {alt || src}]</span>,
  input: ({ checked }) => <input type="checkbox" disabled checked={checked} aria-label="Done" />,
  table: ({ children }) => (
    <Scroller label="Table">
      <table>{children}</table>
    </Scroller>
  ),
};

export default memo(function RenderedMarkdown({ children }: { children: string }): ReactNode {
  return (
    <ReactMarkdown remarkPlugins={[remarkGfm]} components={components}>
      {children}
    </ReactMarkdown>
  );
});
