import { listUploads, type ListedUpload } from '../../../shared/model/api/uploads';
import { UploadStatus, type Upload } from '../../../shared/model/upload';
import { Count } from '../../components/badges';
import { timeColumn } from '../../components/columns';
import { Tabs } from '../../components/controls';
import { Page } from '../../components/page';
import { SearchBox } from '../../components/search-box';
import { Empty, Loaded } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { usePages } from '../../lib/api';
import { capitalize } from '../../lib/format';
import { useChoice, useParam, withParams } from '../../lib/location';
import { UploadButton, UploadState } from '../../components/file-upload';
import { pagePaths } from '../../lib/paths';
import { useFileUpload } from '../../lib/use-file-upload';
import { describeModules, describeOutcome, formatBytes, modulesOf, nameOfUpload, UploadBadge } from './outcome';

const COLUMNS: Column<ListedUpload>[] = [
  { header: 'Status', value: ({ status }) => status, cell: (upload) => <UploadBadge upload={upload} /> },
  {
    header: 'Upload',
    wide: true,
    value: nameOfUpload,
    cell: (upload) => (
      <>
        <a className="plain strong clip" href={pagePaths.upload(upload.id)}>
          {nameOfUpload(upload)}
        </a>
        <small className={upload.error ? 'clip bad' : 'clip'} title={upload.error}>
          {describeOutcome(upload)}
        </small>
      </>
    ),
  },
  {
    header: 'Module',
    hide: 'narrow',
    value: (upload) => modulesOf(upload).join('\n'),
    cell: (upload) => (
      <span className="clip variant" title={modulesOf(upload).join('\n')}>
        {describeModules(upload)}
      </span>
    ),
    narrowText: (upload) => [describeModules(upload), upload.build].filter(Boolean).join(' · '),
  },
  {
    header: 'Build',
    hide: 'narrow',
    value: ({ build }) => build,
    cell: ({ build }) => <span className="clip variant">{build}</span>,
  },
  { header: 'ID', hide: 'always', value: ({ id }) => id },
  { header: 'Outcome', hide: 'always', value: describeOutcome },
  {
    header: 'Failed',
    numeric: true,
    hide: 'narrow',
    // A plan report or a suite result lists no cases, whatever failed.
    value: ({ counts }) => (counts?.results ? counts.fail : undefined),
    cell: ({ counts }) => (counts?.results ? <Count value={counts.fail} tone="bad" /> : undefined),
  },
  {
    header: 'From',
    hide: 'narrow',
    value: ({ uploadedBy }) => uploadedBy,
    cell: ({ uploadedBy }) => <span className="clip variant">{uploadedBy}</span>,
  },
  {
    header: 'Size',
    numeric: true,
    hide: 'narrow',
    value: ({ bytes }) => bytes,
    cell: ({ bytes }) => formatBytes(bytes),
  },
  { ...timeColumn('Received', (upload: Upload) => upload.receivedAt), hide: 'narrow' },
];

export default function UploadsPage() {
  const status = useChoice('status', UploadStatus.options);
  const [search, setSearch] = useParam('q', { replace: true });
  const uploads = usePages(listUploads, { query: { status, search } }, { keepPrevious: true });
  const upload = useFileUpload();
  const tabs = [undefined, ...UploadStatus.options].map((each) => ({
    label: capitalize(each ?? 'all'),
    href: withParams({ status: each }),
    current: each === status,
  }));
  return (
    <Page
      title="Uploads"
      subtitle="What hosts and people sent, and what became of it."
      actions={<UploadButton upload={upload} />}
    >
      <UploadState upload={upload} />
      <Loaded query={uploads}>
        {(rows) => (
          <Table
            title="Uploads"
            heading={<Tabs pills label="Uploads by status" tabs={tabs} />}
            tools={
              <SearchBox
                label="Search the uploads"
                placeholder="File, module, build or sender"
                value={search}
                onChange={setSearch}
              />
            }
            rows={rows}
            pages={uploads}
            columns={COLUMNS}
            rowKey={({ id }) => id}
            empty={
              <Empty
                title={
                  search ? 'No upload matches' : status ? `No upload is ${status}` : 'Nothing has been uploaded yet'
                }
              />
            }
          />
        )}
      </Loaded>
    </Page>
  );
}
