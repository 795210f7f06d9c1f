import { GitCompareArrows } from 'lucide-react';
import { acrossAbis } from '../../../shared/model/abis';
import {
  compare,
  listChangedCases,
  type Change,
  type ChangedCase,
  type ComparedModule,
  type ComparedSide,
  type CompareQuery,
} from '../../../shared/model/api/compare';
import type { Verdict } from '../../../shared/model/cases';
import { variantKey } from '../../../shared/model/run';
import { Badge, Count, VerdictBadge } from '../../components/badges';
import { CaseCell, MODULE_COLUMN, variantColumns } from '../../components/columns';
import { IssueLine } from '../../components/known-issue';
import { Page, Stat, Stats, type Tone } from '../../components/page';
import { Empty, Loaded, Notice } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { WhatChanged } from '../../components/what-changed';
import { usePages } from '../../lib/api';
import { formatBuild, formatCount } from '../../lib/format';
import { useChoice, useLocation, withParams } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { CompareForm, FIELDS, referencesOf, useRecentBuilds } from './form';
import { PerformanceDifferences } from './performance';
import './compare.css';

const CHANGES: { change: Change; label: string; tone?: Tone }[] = [
  { change: 'newlyFailing', label: 'Newly failing', tone: 'bad' },
  { change: 'fixed', label: 'Fixed', tone: 'good' },
  { change: 'stillFailing', label: 'Still failing' },
  { change: 'added', label: 'Added' },
  { change: 'missing', label: 'Missing', tone: 'warn' },
];

const BUILDS_SUGGESTED = 6;

const verdictCell = (verdict?: Verdict) =>
  verdict ? <VerdictBadge verdict={verdict} /> : <span className="muted">absent</span>;

const foldCases = (rows: readonly ChangedCase[]) => acrossAbis(rows, (row) => `${row.module} ${row.case}`);

const CASE_COLUMNS: Column<ChangedCase>[] = [
  {
    header: 'Case',
    wide: true,
    value: (row) => row.case,
    cell: (row) => (
      <>
        <CaseCell name={row.case} href={pagePaths.run(row.module, row.runId, row.case)} message={row.message} />
        {row.knownIssue && <IssueLine issue={row.knownIssue} />}
      </>
    ),
  },
  MODULE_COLUMN,
  ...variantColumns((row: ChangedCase) => row),
  { header: 'Base', hide: 'narrow', value: (row) => row.baseVerdict, cell: (row) => verdictCell(row.baseVerdict) },
  { header: 'Head', value: (row) => row.headVerdict, cell: (row) => verdictCell(row.headVerdict) },
  { header: 'Message', hide: 'always', value: (row) => row.message },
];

function Side({ module, side }: { module: string; side?: ComparedSide }) {
  if (!side) return <span className="muted">not run</span>;
  return (
    <>
      <a href={pagePaths.run(module, side.runId)}>{formatBuild(side.build)}</a>{' '}
      {side.incomplete && (
        <Badge tone="warn" title={side.incomplete}>
          incomplete
        </Badge>
      )}
    </>
  );
}

const MODULE_COLUMNS: Column<ComparedModule>[] = [
  {
    header: 'Module',
    wide: true,
    value: (row) => row.module,
    // A module that the head dropped has nothing to compare, so its name leads to what the base ran.
    cell: ({ module, base, head }) => (
      <a className="plain" href={base && !head ? pagePaths.run(module, base.runId) : withParams({ module })}>
        {module}
      </a>
    ),
  },
  ...variantColumns((row: ComparedModule) => row),
  { header: 'Base', value: (row) => row.base?.build, cell: (row) => <Side module={row.module} side={row.base} /> },
  { header: 'Head', value: (row) => row.head?.build, cell: (row) => <Side module={row.module} side={row.head} /> },
  ...CHANGES.map(({ change, label, tone }): Column<ComparedModule> => ({
    header: label,
    numeric: true,
    value: (row) => row.counts[change],
    cell: (row) => <Count value={row.counts[change]} tone={tone} />,
  })),
];

export default function ComparePage() {
  const { searchParams } = useLocation();
  const fields = Object.fromEntries(FIELDS.map((field) => [field, searchParams.get(field) || undefined]));
  const query: Partial<CompareQuery> = { ...fields, ...referencesOf(fields) };
  return (
    <Page title="Compare" subtitle="What broke, what was fixed and what went missing between two builds.">
      <CompareForm key={JSON.stringify(query)} query={query} />
      {query.head ? <Changes query={query} /> : <Suggestions query={query} />}
    </Page>
  );
}

function Suggestions({ query }: { query: Partial<CompareQuery> }) {
  const builds = useRecentBuilds(query).filter(({ build }) => build);
  return (
    <Empty icon={GitCompareArrows} title="Choose a build to compare">
      <div className="row suggested-builds">
        {builds.slice(0, BUILDS_SUGGESTED).map(({ build, branch }) => (
          <a key={build} className="chip" href={withParams({ head: `build:${build}` })}>
            <span className="clip">{build}</span>
            <small className="clip">{branch}</small>
          </a>
        ))}
      </div>
    </Empty>
  );
}

function Base({ builds }: { builds: string[] }) {
  if (builds.length === 0) return null;
  return (
    <p className="muted wrap">
      Base: {builds.length > 1 ? 'builds' : 'build'} {builds.join(', ')}
    </p>
  );
}

/** Whatever the two sides were named by, it needs one build on each. */
function ChangedSources({ query, compared }: { query: Partial<CompareQuery>; compared: readonly ComparedModule[] }) {
  const [base, head] = (['base', 'head'] as const).map((side) => {
    const builds = new Set(compared.flatMap((row) => row[side]?.build ?? []));
    return /^build:(.+)$/s.exec(query[side] ?? '')?.[1] ?? (builds.size === 1 ? [...builds][0] : undefined);
  });
  const line = query.baseBranch || query.baseTarget ? {} : { branch: query.branch, target: query.target };
  return <WhatChanged base={base} head={head} {...line} />;
}

function Changes({ query }: { query: Partial<CompareQuery> }) {
  const chosen = useChoice(
    'change',
    CHANGES.map(({ change }) => change),
  );
  const modules = usePages(compare, { query });
  const totals = modules.firstPage;
  const shown = CHANGES.find(({ change }) => (chosen ? change === chosen : totals?.counts[change])) ?? CHANGES[0]!;
  const cases = usePages(listChangedCases, { query: { ...query, change: shown.change } });
  return (
    <Loaded query={modules}>
      {(compared) => (
        <>
          <Base builds={totals?.baseBuilds ?? []} />
          {compared.some((item) => !item.base) && (
            <Notice tone="warn">
              The base did not run some of these modules or variants, so their cases count as added or newly failing.
            </Notice>
          )}
          <Stats>
            {CHANGES.map(({ change, label, tone }) => {
              const count = totals?.counts[change] ?? 0;
              const link = (
                <a
                  className="plain stat-link"
                  href={withParams({ change })}
                  aria-label={`${label}: ${count}`}
                  aria-current={change === shown.change}
                >
                  {formatCount(count)}
                </a>
              );
              return <Stat key={change} label={label} value={link} tone={count > 0 ? tone : undefined} />;
            })}
          </Stats>
          <Loaded query={cases}>
            {(rows) => (
              <Table
                title={shown.label}
                fold={foldCases}
                tools={
                  rows.length > foldCases(rows).length && (
                    <small>A case that is counted on several ABIs has one row.</small>
                  )
                }
                rows={rows}
                pages={cases}
                columns={CASE_COLUMNS}
                rowKey={(row) => JSON.stringify([row.module, variantKey(row), row.case])}
                empty={<Empty title={`No case is ${shown.label.toLowerCase()}`} />}
              />
            )}
          </Loaded>
          <ChangedSources query={query} compared={compared} />
          <PerformanceDifferences query={query} />
          {compared.length > 0 && (
            <Table
              title="By module"
              rows={compared}
              pages={modules}
              columns={MODULE_COLUMNS}
              rowKey={(row) => row.module + variantKey(row)}
            />
          )}
        </>
      )}
    </Loaded>
  );
}
