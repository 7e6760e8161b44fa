// One deliverable, in the form that suits its kind, under the buttons that download it or show its source.

import { Code, Download, ExternalLink, Eye } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import { MASKED, MAX_MASKED_FILE } from '../../core/secrets/mask.ts';
import { formatSize } from '../../core/size.ts';
import { useDeliverable } from '../data/queries.ts';
import { Banner } from '../ui/banner.tsx';
import { Found, Marked } from '../ui/found.tsx';
import { LONGEST_PARSED, Markdown } from '../ui/markdown.tsx';
import { Loaded, Loading, Nothing } from '../ui/states.tsx';
import { type FileAt, fileUrl, isMarkdown, isPicture } from './addresses.ts';
import { Picture } from './picture.tsx';

const CsvTable = lazy(() => import('./csv-table.tsx'));
const PageFrame = lazy(() => import('./page-frame.tsx'));

type File = NonNullable<ReturnType<typeof useDeliverable>['data']>;
type Form = 'picture' | 'pdf' | 'binary' | 'table' | 'page' | 'markdown' | 'text';

/** Where the reader is in a file. */
export interface Place {
  /** The words of the search that led here. */
  find?: string;
  row?: string;
  view?: string;
}

interface ViewProps {
  file: File;
  place: Place;
  onPlace(place: Place): void;
}

function formOf(file: File): Form {
  if (isPicture(file.name)) return 'picture';
  if (/\.pdf$/i.test(file.name)) return 'pdf';
  if (file.kind !== 'text') return 'binary';
  // These two are fetched whole, and a larger file would come unmasked.
  if (/\.[ct]sv$/i.test(file.name) && file.size <= MAX_MASKED_FILE) return 'table';
  if (/\.html?$/i.test(file.name) && file.size <= MAX_MASKED_FILE) return 'page';
  return isMarkdown(file.name) && file.text.length <= LONGEST_PARSED ? 'markdown' : 'text';
}

/** A deliverable within a page. `path` is its `path` or `file` in `deliverables list`. */
export function InlineDeliverable({ agent, path }: FileAt): ReactNode {
  const [place, setPlace] = useState<Place>({});
  return (
    <Loaded query={useDeliverable({ agent, path })}>
      {(file) => <FileView file={file} place={place} onPlace={setPlace} />}
    </Loaded>
  );
}

export function FileView({ file, place, onPlace }: ViewProps): ReactNode {
  const form = formOf(file);
  const hasSource = file.kind === 'text' && form !== 'text' && form !== 'pdf';
  // Nothing can be marked inside a frame or a picture.
  const usual = place.find && (form === 'page' || form === 'picture') ? 'source' : 'preview';
  const showsSource = hasSource && (place.view ?? usual) === 'source';
  return (
    <div data-roomy={form === 'table' || form === 'page' || undefined} className="flex min-w-0 flex-col gap-4">
      <div className="flex flex-wrap gap-2">
        {form === 'pdf' && (
          <a href={`${fileUrl(file)}&inline=true`} target="_blank" rel="noreferrer" className="button">
            <ExternalLink size={14} />
            Open the PDF
          </a>
        )}
        <a href={fileUrl(file)} download className="button">
          <Download size={14} />
          Download
        </a>
        {hasSource && (
          <button
            type="button"
            onClick={() => onPlace({ ...place, view: showsSource ? 'preview' : 'source' })}
            className="button"
          >
            {showsSource ? <Eye size={14} /> : <Code size={14} />}
            {showsSource ? 'Preview' : 'Source'}
          </button>
        )}
      </div>
      {file.kind === 'text' && file.text.includes(MASKED) && (
        <p className="text-faint text-xs">{MASKED} stands for a secret, here and in the download.</p>
      )}
      {file.kind === 'text' && form !== 'pdf' && file.text.includes('\uFFFD') && (
        <Banner title="This file is not UTF-8 text">
          Some characters show as {'\uFFFD'}. Download it to open it in its own encoding.
        </Banner>
      )}
      <Found query={place.find} className="flex min-w-0 flex-col gap-3">
        <Suspense fallback={<Loading />}>
          <Content form={showsSource ? 'text' : form} file={file} place={place} onPlace={onPlace} />
        </Suspense>
      </Found>
    </div>
  );
}

function Content({ form, file, place, onPlace }: ViewProps & { form: Form }): ReactNode {
  switch (form) {
    case 'picture':
      return (
        <Picture key={file.modifiedAt} src={fileUrl(file)} name={file.name}>
          <Nothing>This picture is damaged, or is not what its name says.</Nothing>
          {file.kind === 'text' && <Source file={file} />}
        </Picture>
      );
    case 'pdf':
      return <Nothing>It opens in a new tab, in your browser's own viewer.</Nothing>;
    case 'table': {
      const row = Number(place.row) >= 1 ? Math.floor(Number(place.row)) : undefined;
      return <CsvTable file={file} row={row} onRow={(next) => onPlace({ row: String(next) })} />;
    }
    case 'page':
      return (
        <PageFrame file={file}>
          <Nothing>This page cannot be shown safely, so here is its source.</Nothing>
          <Source file={file} />
        </PageFrame>
      );
    case 'markdown':
      return file.kind === 'text' && <Markdown file={file}>{file.text}</Markdown>;
    default:
      return <Source file={file} />;
  }
}

function Source({ file }: { file: File }): ReactNode {
  if (file.kind !== 'text') return <Nothing>This kind of file cannot be shown here. Download it to open it.</Nothing>;
  if (file.size === 0) return <Nothing>This file is empty.</Nothing>;
  return (
    <>
      {file.truncated && (
        <Banner title="This is only the start of the file">Download it to read all {formatSize(file.size)}.</Banner>
      )}
      {isMarkdown(file.name) && file.text.length > LONGEST_PARSED && (
        <p className="text-faint text-xs">Markdown this long is shown as plain text.</p>
      )}
      <pre className="verbatim">
        <Marked>{file.text}</Marked>
      </pre>
    </>
  );
}
