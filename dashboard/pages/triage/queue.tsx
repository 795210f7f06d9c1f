import { BellOff, UserPlus } from 'lucide-react';
import { useState } from 'react';
import { listQueue, TriageState, type QueueRow } from '../../../shared/model/api/triage';
import { AllClear } from '../../components/all-clear';
import { Count } from '../../components/badges';
import { describeRange } from '../../components/case-standing';
import { Tabs } from '../../components/controls';
import { SearchBox } from '../../components/search-box';
import { Empty, Loaded } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { ExternalLink, Time } from '../../components/text';
import { useAll } from '../../lib/api';
import { capitalize, formatCount, plural } from '../../lib/format';
import { navigate, useChoice, useParam, withParams } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { searchItems } from '../../lib/search';
import { useHasRole } from '../../lib/session';
import { useActions, type Act } from './actions';
import { ClusterBadges, ClusterButtons, NO_REASON, OwnerButton, ownersOf } from './cells';
import { QueueFilters, useQueueFilter } from './filters';
import { TriageFrame } from './frame';
import { KEY_HELP, useQueueKeys } from './use-queue-keys';

const STATES = TriageState.options;

const modulesOf = ({ modules }: QueueRow) => modules.map(({ module }) => module);
const textOf = (row: QueueRow) => [row.reason, row.site, row.example.case, ...modulesOf(row), ...row.owners].join(' ');

function Failure({ row }: { row: QueueRow }) {
  const { id, reason, site, example, modules, products, knownIssues } = row;
  const where = modules.length > 1 ? `${example.module} and ${formatCount(modules.length - 1)} more` : example.module;
  return (
    <>
      <a className="plain reason" href={pagePaths.cluster(id)}>
        {reason || NO_REASON}
        {site && <span className="muted"> in {site}</span>}
      </a>
      <small className="clip" title={[...modulesOf(row), example.case].join('\n')}>
        <a href={pagePaths.case(example.module, example.case)}>
          {where} › {example.case.replace(/^[\w.]*\.(?=.*#)/, '')}
        </a>
        {products.length > 0 && ` · ${products.join(', ')}`}
      </small>
      {knownIssues.slice(0, 1).map(({ id, note, link }) => (
        <small key={id} className="clip" title={note}>
          {link && <ExternalLink url={link} />} {note}
        </small>
      ))}
    </>
  );
}

function columnsOf(selected: ReadonlySet<string>, toggle: (id: string) => void, act: Act): Column<QueueRow>[] {
  return [
    {
      header: 'Select',
      hide: 'header',
      cell: ({ id, reason }) => (
        <input
          type="checkbox"
          data-cluster={id}
          aria-label={`Select ${reason || NO_REASON}`}
          checked={selected.has(id)}
          onChange={() => toggle(id)}
        />
      ),
    },
    {
      header: 'Cases',
      numeric: true,
      value: (row) => row.cases,
      cell: (row) => <Count value={row.cases} tone={row.state === 'new' ? 'bad' : undefined} />,
    },
    { header: 'Reason', wide: true, value: (row) => row.reason, cell: (row) => <Failure row={row} /> },
    {
      header: 'State',
      hide: 'narrow',
      narrowText: (row) => `${capitalize(row.state)} · ${ownersOf(row) || 'unowned'}`,
      value: (row) => row.state,
      cell: (row) => <ClusterBadges row={row} />,
    },
    { header: 'Owner', hide: 'narrow', value: ownersOf, cell: (row) => <OwnerButton row={row} act={act} /> },
    {
      header: 'Since',
      hide: 'narrow',
      value: (row) => row.since,
      cell: ({ since, example }) => (
        <>
          <Time iso={since} relative />
          <small className="clip range" title={describeRange(example)}>
            {describeRange(example)}
          </small>
        </>
      ),
    },
    { header: 'Thrown in', hide: 'always', value: (row) => row.site },
    { header: 'Breakages', hide: 'always', value: (row) => row.count },
    { header: 'Modules', hide: 'always', value: (row) => modulesOf(row).join(', ') },
    { header: 'Products', hide: 'always', value: (row) => row.products.join(', ') },
    { header: 'Bugs', hide: 'always', value: (row) => row.knownIssues.flatMap(({ link }) => link ?? []).join(' ') },
    { header: 'Actions', extra: true, cell: (row) => <ClusterButtons row={row} act={act} /> },
  ];
}

function Queue({ all }: { all: QueueRow[] }) {
  const [search, setSearch] = useParam('q', { replace: true });
  const state = useChoice('state', STATES);
  const { isNarrowed } = useQueueFilter();
  const mayAct = useHasRole('triager');
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set());
  const { act, dialog } = useActions(() => setSelected(new Set()));

  const found = searchItems(all, search, textOf);
  const rowsIn = (wanted?: TriageState) =>
    STATES.flatMap((each) => ((wanted ?? each) === each ? found.filter((row) => row.state === each) : []));
  const rows = rowsIn(state);
  // A row that a filter hides is never acted on.
  const chosen = rows.filter(({ id }) => selected.has(id));
  const onlyNew = (some: QueueRow[]) => some.filter((row) => row.state === 'new');
  const toggle = (id: string) =>
    setSelected(new Set(selected.has(id) ? [...selected].filter((each) => each !== id) : [...selected, id]));
  const rowAt = (current?: string) => rows.filter(({ id }) => id === current);
  const targets = (current?: string) => (chosen.length > 0 ? chosen : rowAt(current));
  useQueueKeys({
    o: (current) => current && navigate(pagePaths.cluster(current)),
    x: (current) => current && toggle(current),
    Escape: () => setSelected(new Set()),
    ...(mayAct && {
      a: (current) => act('assign', targets(current)),
      m: (current) => act('mark', onlyNew(targets(current))),
      b: (current) => act('file', onlyNew(rowAt(current))),
    }),
  });

  const tabs = [undefined, ...STATES].map((each) => ({
    label: capitalize(each ?? 'all'),
    href: withParams({ state: each }),
    current: each === state,
    count: rowsIn(each).length,
  }));
  const cases = (chosen.length > 0 ? chosen : rows).reduce((sum, row) => sum + row.cases, 0);
  const breakages = rows.reduce((sum, row) => sum + row.count, 0);
  const bar = rows.length > 0 && (
    <div className="selection-bar">
      <label className="row">
        <input
          type="checkbox"
          aria-label="Select all"
          checked={chosen.length === rows.length}
          onChange={({ target }) => setSelected(new Set(target.checked ? rows.map(({ id }) => id) : []))}
        />
        <span role="status">
          {chosen.length > 0 ? `${formatCount(chosen.length)} selected` : plural(rows.length, 'cluster')},{' '}
          {plural(cases, 'case')}
        </span>
      </label>
      {chosen.length === 0 && breakages > cases && (
        <small>{formatCount(breakages)} when each variant counts, as under Modules</small>
      )}
      {mayAct && chosen.length > 0 && (
        <>
          <button className="button" onClick={() => act('assign', chosen)}>
            <UserPlus />
            Assign these
          </button>
          <button
            className="button"
            disabled={onlyNew(chosen).length === 0}
            onClick={() => act('mark', onlyNew(chosen))}
          >
            <BellOff />
            Mark these as known
          </button>
        </>
      )}
      {mayAct && (
        <small className="key-help not-narrow">
          {KEY_HELP.map(([key, verb]) => (
            <span key={key}>
              <kbd>{key}</kbd> {verb}
            </span>
          ))}
        </small>
      )}
    </div>
  );
  const isFiltered = isNarrowed || search || (state && state !== 'new');
  return (
    <div className="queue">
      <Table
        title="Failure clusters"
        heading={<Tabs pills label="States" tabs={tabs} />}
        tools={
          <>
            <SearchBox label="Search the reasons" value={search} onChange={setSearch} />
            <QueueFilters />
          </>
        }
        notice={bar}
        rows={rows}
        columns={columnsOf(selected, toggle, act)}
        rowKey={(row) => row.id}
        empty={
          isFiltered ? (
            <Empty title={search ? 'No reason matches' : 'No cluster matches'} />
          ) : (
            <AllClear title={all.length > 0 ? 'Every failure is known' : 'Nothing is broken'} />
          )
        }
      />
      {dialog}
    </div>
  );
}

export default function QueuePage() {
  const queue = useAll(listQueue, { query: useQueueFilter().filter }, { keepPrevious: true });
  return (
    <TriageFrame>
      <Loaded query={queue}>{(all) => <Queue all={all} />}</Loaded>
    </TriageFrame>
  );
}
