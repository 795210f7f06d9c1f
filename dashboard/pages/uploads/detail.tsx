import { Download, RotateCw } from 'lucide-react';
import { useEffect } from 'react';
import { deleteUpload, downloadUpload, getUpload, reingestUpload } from '../../../shared/model/api/uploads';
import type { Upload } from '../../../shared/model/upload';
import { ConfirmButton } from '../../components/confirm-button';
import { Card, Facts, Page, Stat, Stats } from '../../components/page';
import { ActionError, Empty, Loaded, Notice } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { ExternalLink, Time } from '../../components/text';
import { call, useAction, useApi } from '../../lib/api';
import { onFirstClick } from '../../lib/clicks';
import { capitalize, formatCount, formatShare, plural } from '../../lib/format';
import { navigate } from '../../lib/location';
import { apiPath, pagePaths } from '../../lib/paths';
import { useHasRole } from '../../lib/session';
import { formatBytes, nameOfUpload, UploadBadge } from './outcome';

const QUEUED_POLL_MS = 1000;

const RUN_COLUMNS: Column<{ module: string; id: string }>[] = [
  {
    header: 'Module',
    wide: true,
    value: ({ module }) => module,
    cell: ({ module, id }) => <a href={pagePaths.run(module, id)}>{module}</a>,
  },
  { header: 'Run', hide: 'narrow', value: ({ id }) => id, cell: ({ id }) => <code className="muted">{id}</code> },
];

const FILE_COLUMNS: Column<string>[] = [{ header: 'File', wide: true, value: (name) => name, cell: (name) => name }];

export default function UploadPage(params: { id: string }) {
  const query = useApi(getUpload, { params });
  const isQueued = query.data?.status === 'queued';
  useEffect(() => {
    if (!isQueued) return;
    const timer = setInterval(() => void query.refetch({ cancelRefetch: false }), QUEUED_POLL_MS);
    return () => clearInterval(timer);
  }, [isQueued]);
  return (
    <Loaded query={query}>
      {(upload) => (
        <Page
          title={nameOfUpload(upload)}
          crumbs={[{ label: 'Uploads', href: pagePaths.uploads() }]}
          badges={<UploadBadge upload={upload} />}
          actions={<Actions upload={upload} />}
        >
          <Notices upload={upload} />
          <Totals upload={upload} />
          <div className="with-aside">
            <div className="stack">
              <Manifest upload={upload} />
              {(Boolean(upload.runCount) || !upload.projectCount) && <Runs upload={upload} />}
              {upload.files && <Files {...upload.files} />}
            </div>
            <UploadFacts upload={upload} />
          </div>
        </Page>
      )}
    </Loaded>
  );
}

function Actions({ upload }: { upload: Upload }) {
  const params = { id: upload.id };
  const again = useAction(reingestUpload);
  async function remove() {
    await call(deleteUpload, { params });
    navigate(pagePaths.uploads(), { replace: true });
  }
  if (!useHasRole('administrator')) return null;
  return (
    <>
      <ActionError error={again.error} />
      {again.isSuccess && upload.status !== 'queued' && <Notice>It has been read again.</Notice>}
      <a className="button" href={apiPath(downloadUpload, { params })} download>
        <Download />
        Download
      </a>
      <button className="button" disabled={again.isPending} onClick={onFirstClick(() => again.mutate({ params }))}>
        <RotateCw />
        Ingest again
      </button>
      <ConfirmButton verb="Delete" subject="this upload" act={remove}>
        The stored file is deleted for good, with each of its runs that no other upload carried. The next alert job
        corrects the counts and breakages that came from them.
      </ConfirmButton>
    </>
  );
}

function Notices({ upload: { status, error, warnings = [] } }: { upload: Upload }) {
  return (
    <>
      {status === 'rejected' && <Notice tone="bad">{error}</Notice>}
      {status === 'queued' && (
        <Notice tone={error ? 'warn' : 'info'}>
          It is stored, and waits to be read. {error && `The last attempt failed: ${error}`}
        </Notice>
      )}
      {warnings.map((warning, at) => (
        <Notice key={at} tone="warn">
          {warning}
        </Notice>
      ))}
    </>
  );
}

function Totals({ upload: { counts, coverage } }: { upload: Upload }) {
  if (!counts?.results && !coverage?.files) return null;
  return (
    <Stats>
      {counts && counts.results > 0 && (
        <>
          <Stat label="Results" value={formatCount(counts.results)} />
          <Stat label="Failed" value={formatCount(counts.fail)} tone={counts.fail > 0 ? 'bad' : undefined} />
          <Stat label="Passed" value={formatCount(counts.pass)} />
          <Stat label="Skipped" value={formatCount(counts.skip)} />
        </>
      )}
      {coverage && coverage.files > 0 && (
        <Stat
          label="Line coverage"
          value={formatShare(coverage.covered, coverage.lines)}
          note={plural(coverage.files, 'file')}
        />
      )}
    </Stats>
  );
}

function Manifest({ upload: { projectCount, parameters } }: { upload: Upload }) {
  if (!projectCount) return null;
  // Without the parameter, it belongs to the build of the upload's runs.
  const { build } = parameters;
  return (
    <Card title="Manifest">
      <p className="wrap">
        It gives the commits of {plural(projectCount, 'Git project')} in {build ? `build ${build}` : 'its build'}. A
        broken case and <a href={pagePaths.compare()}>Compare</a> show which of them changed, once both builds have a
        manifest.
      </p>
    </Card>
  );
}

function Runs({ upload: { status, runs = [], runCount = 0 } }: { upload: Upload }) {
  return (
    <Table
      title="Runs"
      tools={
        runCount > runs.length && (
          <span className="muted">
            The first {runs.length} of {formatCount(runCount)}
          </span>
        )
      }
      rows={runs}
      columns={RUN_COLUMNS}
      rowKey={({ module, id }) => `${id} ${module}`}
      empty={<Empty title={status === 'queued' ? 'No runs yet' : 'It added no runs'} />}
    />
  );
}

function Files({ read, readCount, passedOver }: NonNullable<Upload['files']>) {
  const shown = readCount > read.length ? `The first ${read.length} of ${formatCount(readCount)}` : `${readCount} read`;
  return (
    <Table
      title="Files"
      tools={
        <span className="muted">
          {shown}, {formatCount(passedOver)} passed over
        </span>
      }
      rows={read}
      columns={FILE_COLUMNS}
      rowKey={(name) => name}
      empty={<Empty title="No file was read" />}
    />
  );
}

function UploadFacts({ upload }: { upload: Upload }) {
  const { link, testBuild, abi, type, buildDate, ...others } = upload.parameters;
  const plans = upload.plans?.map(({ id, name }) => (
    <a key={id} href={pagePaths.planRun(id)}>
      {name}
    </a>
  ));
  return (
    <Card title="About this upload">
      <Facts
        facts={[
          ['Plan runs', plans?.[0] && <span className="row">{plans}</span>],
          ['Type', upload.runTypes?.join(', ') || type],
          ['From', upload.uploadedBy],
          ['Received', <Time iso={upload.receivedAt} />],
          ['Finished', upload.finishedAt && <Time iso={upload.finishedAt} />],
          ['Size', formatBytes(upload.bytes)],
          ...Object.entries(others).map(([name, value]): [string, string] => [capitalize(name), value]),
          ['ABI', abi],
          ['Build date', buildDate],
          ['Test build', testBuild],
          ['Link', link && <ExternalLink url={link} />],
          ['ID', <code>{upload.id}</code>],
        ]}
      />
    </Card>
  );
}
