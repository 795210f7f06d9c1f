import { getCase, getRun, listCases, type RunDetail } from '../../../shared/model/api/runs';
import { variantKey } from '../../../shared/model/run';
import { Badge, hasNoCases, VerdictBadge, VERDICTS_WORST_FIRST } from '../../components/badges';
import { CompareButton } from '../../components/compare-button';
import { CountStats } from '../../components/count-stats';
import { Page, Stats } from '../../components/page';
import { stateOfRun } from '../../components/run-link';
import { Loaded, Notice } from '../../components/states';
import { Time } from '../../components/text';
import { useApi, usePages } from '../../lib/api';
import { formatVariant } from '../../lib/format';
import { useChoice, useParam } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { CaseDetail } from './case-detail';
import { CaseList } from './case-list';
import { RunFacts } from './run-facts';
import './run.css';

const VIEWS = [...VERDICTS_WORST_FIRST, 'all'] as const;

export function RunPage(params: { module: string; id: string }) {
  const run = useApi(getRun, { params });
  const chosen = useChoice('verdict', VIEWS);
  const [search] = useParam('q');
  const [openCase] = useParam('case');

  // The first view is of the failures if there are any. All that it may need is asked for before the run says so.
  const isFirstView = !chosen && !search;
  usePages(listCases, { params, query: { verdict: 'failed', traces: false } }, { enabled: isFirstView });
  const firstFailure = useApi(
    listCases,
    { params, query: { verdict: 'failed', limit: 1 } },
    { enabled: isFirstView && !openCase },
  );
  const opened = useApi(getCase, { params, query: { name: openCase } }, { enabled: openCase !== '' });
  // A link to a case opens the list that has the case.
  const view = chosen ?? (isFirstView && run.data?.failCount ? (opened.data?.verdict ?? 'failed') : 'all');
  const verdict = view === 'all' ? undefined : view;
  const cases = usePages(
    listCases,
    { params, query: { verdict, search, traces: false } },
    { keepPrevious: search !== '' },
  );
  const detail = openCase ? opened : { ...firstFailure, data: isFirstView ? firstFailure.data?.items[0] : undefined };
  const shownCase = openCase || detail.data?.name;

  return (
    <Loaded query={run}>
      {(run) => (
        <Page
          title={run.build ? `Build ${run.build}` : 'Run'}
          crumbs={[
            { label: 'Modules', href: pagePaths.home() },
            { label: run.module, href: pagePaths.module(run.module, variantKey(run)) },
          ]}
          badges={<RunBadges run={run} />}
          actions={<CompareButton query={{ head: `run:${run.id}`, module: run.module }} />}
          subtitle={
            <>
              {formatVariant(run)} · <Time iso={run.startedAt} />
            </>
          }
        >
          {run.incomplete && <Notice tone="warn">This run did not reach its end: {run.incomplete}</Notice>}
          <Stats>
            <CountStats counts={run} />
          </Stats>
          <div className="run-layout">
            <CaseList run={run} verdict={verdict} cases={cases} shownCase={shownCase} />
            <div className="stack">
              {shownCase !== undefined && (
                <CaseDetail run={run} name={shownCase} detail={detail} isChosen={openCase !== ''} />
              )}
              <RunFacts run={run} />
            </div>
          </div>
        </Page>
      )}
    </Loaded>
  );
}

function RunBadges({ run }: { run: RunDetail }) {
  return (
    <>
      {hasNoCases(run) && !run.incomplete ? <Badge>no cases</Badge> : <VerdictBadge verdict={stateOfRun(run)} />}
      <Badge>{run.type}</Badge>
      {run.attempt > 1 && <Badge>attempt {run.attempt}</Badge>}
      {run.filtered && <Badge title="The run was asked for only some of the module's cases">filtered</Badge>}
    </>
  );
}
