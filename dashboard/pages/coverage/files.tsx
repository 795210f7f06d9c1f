import { Download, File, Folder } from 'lucide-react';
import type { ReactNode } from 'react';
import { exportLcov, listCoverage, type CoverageEntry } from '../../../shared/model/api/coverage';
import type { RunDetail } from '../../../shared/model/api/runs';
import { Badge } from '../../components/badges';
import { Card } from '../../components/page';
import { SearchBox } from '../../components/search-box';
import { Empty, Loaded, type Reading } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { useAll, usePages } from '../../lib/api';
import { useParam, withParams } from '../../lib/location';
import { apiPath } from '../../lib/paths';
import { searchItems } from '../../lib/search';
import { useHasRole } from '../../lib/session';
import { ExcludeButton } from './exclusions';
import { shareColumn } from './meter';

/** One view of a run's coverage. `heading` is the choice of views. */
export interface ViewProps {
  run: RunDetail;
  heading: ReactNode;
}

/** Keeps the choice of views on the page while a view loads, or fails to. */
export function View<Data>(props: { heading: ReactNode; query: Reading<Data>; children(data: Data): ReactNode }) {
  const content = <Loaded query={props.query}>{props.children}</Loaded>;
  return props.query.data === undefined ? <Card heading={props.heading}>{content}</Card> : content;
}

/** It names the run, so that a shared link still shows the same lines after the next build. */
export function filePath(run: RunDetail, file: string, more: { base?: string; line?: string } = {}): string {
  return withParams({ run: run.id, file, base: undefined, line: undefined, ...more });
}

function folderPath(folder: string): string {
  return withParams({ folder, view: undefined, file: undefined, line: undefined, base: undefined });
}

/** Each folder above a file or folder, as a link. */
export function PathTrail({ path }: { path: string }) {
  const names = path.split('/');
  return (
    <nav className="path-trail" aria-label="Folders">
      <a href={folderPath('')}>All files</a>
      {names.slice(0, -1).map((name, at) => (
        <a key={at} href={folderPath(names.slice(0, at + 1).join('/'))}>
          {name}
        </a>
      ))}
      <strong>{names.at(-1)}</strong>
    </nav>
  );
}

const missedOf = ({ lines, covered }: CoverageEntry) => lines - covered;

function useColumns(run: RunDetail, folder: string): Column<CoverageEntry>[] {
  const exclude: Column<CoverageEntry> = {
    header: 'Exclusion',
    hide: 'header',
    cell: (entry) => <ExcludeButton module={run.module} entry={entry} />,
  };
  return [
    {
      header: 'Path',
      wide: true,
      value: ({ path }) => path,
      cell: ({ type, path, excluded }) => (
        <span className="entry">
          {type === 'folder' ? <Folder /> : <File />}
          <a className="plain" href={type === 'folder' ? folderPath(path) : filePath(run, path)}>
            {path.slice(folder && path.startsWith(`${folder}/`) ? folder.length + 1 : 0)}
          </a>
          {excluded && <Badge>excluded</Badge>}
        </span>
      ),
    },
    { header: 'Excluded', hide: 'always', value: ({ excluded }) => excluded },
    { header: 'Files', numeric: true, hide: 'narrow', value: ({ files }) => files },
    { header: 'Lines', numeric: true, hide: 'narrow', value: ({ lines }) => lines },
    { header: 'Missed', numeric: true, hide: 'narrow', value: missedOf },
    shareColumn('Coverage', ({ covered, lines }) => [covered, lines]),
    ...(useHasRole('administrator') ? [exclude] : []),
  ];
}

export function FolderTree({ run, heading }: ViewProps) {
  const params = { module: run.module, id: run.id };
  const [folder] = useParam('folder');
  const entries = usePages(listCoverage, { params, query: { folder } }, { keepPrevious: true });
  const columns = useColumns(run, folder);
  const tools = (
    <>
      {folder && <PathTrail path={folder} />}
      <a className="button" href={apiPath(exportLcov, { params })} download>
        <Download />
        LCOV
      </a>
    </>
  );
  return (
    <View heading={heading} query={entries}>
      {(rows) => (
        <Table
          title="Coverage by folder"
          heading={heading}
          tools={tools}
          rows={rows}
          pages={entries}
          columns={columns}
          rowKey={({ type, path }) => `${type} ${path}`}
          empty={<Empty title="This build has no line coverage" />}
        />
      )}
    </View>
  );
}

/** Every file, those with the most missed lines first. */
export function FileList({ run, heading }: ViewProps) {
  const [search, setSearch] = useParam('q', { replace: true });
  const files = useAll(listCoverage, { params: { module: run.module, id: run.id }, query: { flat: true } });
  const columns = useColumns(run, '').filter(({ header }) => header !== 'Files');
  return (
    <View heading={heading} query={files}>
      {(all) => (
        <Table
          title="Coverage by file"
          heading={heading}
          tools={<SearchBox label="Search files" value={search} onChange={setSearch} />}
          rows={searchItems(all, search, ({ path }) => path).sort((left, right) => missedOf(right) - missedOf(left))}
          columns={columns}
          rowKey={({ path }) => path}
          empty={<Empty title="No file matches" />}
        />
      )}
    </View>
  );
}
