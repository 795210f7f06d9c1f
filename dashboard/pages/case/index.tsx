import { listCaseStates, type Breakage, type CaseState } from '../../../shared/model/api/breakages';
import { listCaseHistory, type HistoryEntry } from '../../../shared/model/api/history';
import { getCase } from '../../../shared/model/api/runs';
import { Problem } from '../../../shared/model/errors';
import { MarkCaseButton } from '../../components/case-standing';
import { VerdictBadge } from '../../components/badges';
import { timeColumn, variantColumns } from '../../components/columns';
import { Tabs } from '../../components/controls';
import { DeviceFaults } from '../../components/device-fault';
import { InlineEvidence } from '../../components/evidence';
import { FailureText } from '../../components/failure-text';
import { IssueLine } from '../../components/known-issue';
import { Card, Page } from '../../components/page';
import { Empty, Loaded } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { useUncounted } from '../../lib/activity';
import { WhatChanged } from '../../components/what-changed';
import { useAll, useApi, usePages } from '../../lib/api';
import { formatBuild, formatTime, formatVariant, plural } from '../../lib/format';
import { useParam, withParams } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { VariantTable } from './variant-table';

function historyColumns(name: string): Column<HistoryEntry>[] {
  return [
    { header: 'Verdict', value: (entry) => entry.verdict, cell: (entry) => <VerdictBadge verdict={entry.verdict} /> },
    {
      header: 'Build',
      value: ({ run }) => run.build,
      cell: ({ run }) => <a href={pagePaths.run(run.module, run.id, name)}>{formatBuild(run.build)}</a>,
    },
    {
      ...timeColumn('Started', ({ run }: HistoryEntry) => run.startedAt),
      hide: 'narrow',
      narrowText: ({ run }) => formatTime(run.startedAt),
    },
    ...variantColumns((entry: HistoryEntry) => entry.run),
    { header: 'Type', hide: 'narrow', value: ({ run }) => run.type },
    {
      header: 'Message',
      wide: true,
      hide: 'narrow',
      value: (entry) => entry.message,
      cell: ({ message }) => (
        <span className="clip" title={message}>
          {message}
        </span>
      ),
    },
  ];
}

const FAILURES_SHOWN = 5;

interface Failure {
  /** Of its run. */
  id: string;
  build: string;
  /** Given where the page shows several. */
  variant?: string;
}

/** Those of the breakages, which on a variant that runs seldom lie far back in the history. Else the last one. */
function failuresToShow(breakages: Breakage[], recent: HistoryEntry[]): Failure[] {
  const standing = breakages.slice(0, FAILURES_SHOWN).map((each) => ({
    id: each.runId,
    build: each.lastFailedBuild,
    variant: breakages.length > 1 ? formatVariant(each) : undefined,
  }));
  const run = recent.find(({ verdict }) => verdict === 'failed' || verdict === 'flaky')?.run;
  return standing.length > 0 || !run ? standing : [{ id: run.id, build: run.build }];
}

export default function CasePage({ module }: { module: string }) {
  const [name] = useParam('name');
  const transitions = useParam('show')[0] === 'changes';
  const params = { module };
  const states = useAll(listCaseStates, { params, query: { name } });
  const recent = usePages(listCaseHistory, { params, query: { name, transitions: false } });
  const history = usePages(listCaseHistory, { params, query: { name, transitions } });
  const breakages = states.data?.flatMap((state) => state.breakage ?? []) ?? [];
  const issues = new Map(breakages.flatMap(({ knownIssue }) => (knownIssue ? [[knownIssue.id, knownIssue]] : [])));
  const failures = failuresToShow(breakages, recent.data ?? []);
  const views = [
    { label: 'Every run', href: withParams({ show: undefined }), current: !transitions },
    { label: 'Changes only', href: withParams({ show: 'changes' }), current: transitions },
  ];
  // Variants that broke between the same builds share one list of changes.
  const ranges = new Map(
    states.data?.flatMap(({ breakage }) =>
      breakage ? [[`${breakage.lastPassedBuild} ${breakage.firstFailedBuild}`, breakage] as const] : [],
    ),
  );
  return (
    <Page
      title={name || 'Case'}
      crumbs={[
        { label: 'Modules', href: pagePaths.home() },
        { label: module, href: pagePaths.module(module) },
      ]}
      badges={<Standing states={states.data ?? []} />}
      actions={breakages.some((breakage) => !breakage.knownIssue) && <MarkCaseButton module={module} name={name} />}
    >
      {[...issues.values()].map((issue) => (
        <Card key={issue.id}>
          <IssueLine issue={issue} />
        </Card>
      ))}
      <Loaded query={recent}>
        {(entries) =>
          entries.length === 0 ? (
            <Empty title="No run of this module has this case" />
          ) : (
            <>
              <DeviceFaults module={module} name={name} />
              <Loaded query={states}>
                {(states) => <VariantTable module={module} name={name} states={states} entries={entries} />}
              </Loaded>
              {failures.map((failure) => (
                <LatestFailure key={failure.id} module={module} name={name} {...failure} />
              ))}
              {[...ranges.values()].map(({ lastPassedBuild: base, firstFailedBuild: head, branch, target, runId }) => (
                <WhatChanged key={runId} {...{ base, head, branch, target }} failure={{ module, name, run: runId }} />
              ))}
              <Loaded query={history}>
                {(rows) => (
                  <Table
                    title="History"
                    tools={<Tabs pills label="Which runs" tabs={views} />}
                    rows={rows}
                    pages={history}
                    columns={historyColumns(name)}
                    rowKey={({ run }) => run.id}
                  />
                )}
              </Loaded>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Standing({ states }: { states: CaseState[] }) {
  const uncounted = useUncounted();
  const broken = states.filter((state) => state.status === 'broken').length;
  if (broken > 0) return <VerdictBadge verdict="failed">broken on {plural(broken, 'variant')}</VerdictBadge>;
  if (states.some((state) => state.flaky)) return <VerdictBadge verdict="flaky" />;
  return states.length > 0 && uncounted === false && <VerdictBadge verdict="passed">passing</VerdictBadge>;
}

function LatestFailure({ module, name, id, build, variant }: Failure & { module: string; name: string }) {
  const detail = useApi(getCase, { params: { module, id }, query: { name } });
  // A breakage outlives its run, which may have expired.
  const isGone = detail.error instanceof Problem && detail.error.status === 404;
  if (isGone || (detail.data && !detail.data.message && !detail.data.trace)) return null;
  return (
    <Card
      title={variant ? `Latest failure on ${variant}` : 'Latest failure'}
      tools={
        <a className="wrap" href={pagePaths.run(module, id, name)}>
          Build {formatBuild(build)}
        </a>
      }
    >
      <Loaded query={detail}>
        {(item) => (
          <div className="stack">
            <FailureText {...item} />
            <InlineEvidence module={module} id={id} name={name} />
          </div>
        )}
      </Loaded>
    </Card>
  );
}
