import { CircleCheck, OctagonX, Printer } from 'lucide-react';
import type { ReactNode } from 'react';
import { getReadiness, listBuildFailures } from '../../../shared/model/api/readiness';
import type { BuildRef, PlanDetail, Readiness } from '../../../shared/model/api/readiness';
import { Count } from '../../components/badges';
import { FailureList, useFailureQuery } from '../../components/failure-list';
import { Card, Facts, Page } from '../../components/page';
import { PlanState } from '../../components/readiness';
import { Empty, Loaded, Notice } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { Time } from '../../components/text';
import { useApi, usePages } from '../../lib/api';
import { formatCount, formatTime } from '../../lib/format';
import { useParam } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { NextSteps } from './next-steps';
import { Trends } from './trends';
import './builds.css';

export default function BuildPage() {
  const [[product], [brand], [build]] = [useParam('product'), useParam('brand'), useParam('build')];
  const readiness = useApi(getReadiness, { query: { product, brand, build } }, { enabled: Boolean(product && build) });
  return (
    <Page
      title={build ? `${product} ${build}` : 'Build'}
      crumbs={[
        { label: 'Builds', href: pagePaths.builds() },
        ...(product ? [{ label: product, href: pagePaths.builds({ product, brand }) }] : []),
      ]}
      subtitle={readiness.data?.fingerprint}
      actions={
        <button className="button" onClick={() => print()}>
          <Printer />
          Print
        </button>
      }
    >
      {product && build ? (
        <Loaded query={readiness}>{(verdict) => <Verdict verdict={verdict} readAt={readiness.dataUpdatedAt} />}</Loaded>
      ) : (
        <Empty title="This address names no product and build" />
      )}
    </Page>
  );
}

function Verdict({ verdict, readAt }: { verdict: Readiness; readAt: number }) {
  const { ready, summary, plans } = verdict;
  const hasFailures = plans.some(({ required, failures }) => required && failures.left + failures.waived > 0);
  return (
    <>
      <div className={`verdict tint ${ready ? 'good' : 'bad'}`} role="status">
        {ready ? <CircleCheck /> : <OctagonX />}
        <div>
          <p className="verdict-sentence">{summary}</p>
          <p>As of {formatTime(new Date(readAt).toISOString())}, by this lab's own requirements.</p>
        </div>
      </div>
      <RequirementsNotice verdict={verdict} />
      {plans.length > 0 && (
        <Table title="Plans" rows={plans} columns={planColumns(verdict)} rowKey={(row) => row.plan} />
      )}
      <div className="with-aside">
        <div className="stack">
          <NextSteps verdict={verdict} />
          {hasFailures && <Failures verdict={verdict} />}
          {ready && !hasFailures && (
            <Card>
              <Empty icon={CircleCheck} title="Nothing is left to run or to waive" />
            </Card>
          )}
        </div>
        <div className="stack">
          <BuildFacts verdict={verdict} />
          <Trends verdict={verdict} />
        </div>
      </div>
    </>
  );
}

function RequirementsNotice({ verdict: { requirements, product, testedAt } }: { verdict: Readiness }) {
  return (
    <>
      {!testedAt && <Notice tone="warn">No plan has run on this build of {product}.</Notice>}
      {requirements !== 'set' && (
        <Notice tone={requirements === 'none' ? 'warn' : 'info'}>
          {requirements === 'none'
            ? `Nothing says which plans ${product} needs, and it has no earlier build to go by.`
            : `No requirements are set for ${product}, so this build needs the plans that its recent builds ran.`}{' '}
          <a href={pagePaths.requirements(product)}>Set its requirements</a>
        </Notice>
      )}
    </>
  );
}

function planColumns({ product, brand, build }: BuildRef): Column<PlanDetail>[] {
  const ifRun = (row: PlanDetail, cell: ReactNode) => (row.attemptCount > 0 ? cell : <span className="muted">–</span>);
  const failures = (header: string, field: keyof PlanDetail['failures']): Column<PlanDetail> => ({
    header,
    numeric: true,
    hide: field === 'left' ? undefined : 'narrow',
    value: (row) => row.failures[field],
    cell: (row) => ifRun(row, <Count value={row.failures[field]} tone={field === 'left' ? 'bad' : undefined} />),
  });
  return [
    {
      header: 'Plan',
      value: (row) => row.plan,
      cell: ({ plan, required }) => (
        <>
          <span className="strong">{plan.toUpperCase()}</span> {!required && <small>not required</small>}
        </>
      ),
    },
    {
      header: 'State',
      value: (row) => row.blockers.map(({ text }) => text).join('; '),
      cell: (row) => <PlanState plan={row} />,
    },
    {
      header: 'Suite version',
      hide: 'narrow',
      value: (row) => row.suiteVersion,
      cell: ({ suiteVersion, minVersion }) => (
        <>
          {suiteVersion} {minVersion && <small>({minVersion} or later counts)</small>}
        </>
      ),
    },
    {
      header: 'Attempts',
      numeric: true,
      hide: 'narrow',
      value: (row) => row.attemptCount,
      cell: (row) => ifRun(row, row.attemptCount),
    },
    {
      header: 'Modules done',
      numeric: true,
      hide: 'narrow',
      value: (row) => `${row.modulesDone} of ${row.modulesTotal}`,
      cell: (row) => ifRun(row, `${formatCount(row.modulesDone)} of ${formatCount(row.modulesTotal)}`),
    },
    failures('Failed at first', 'atFirst'),
    failures('Recovered', 'recovered'),
    failures('Waived', 'waived'),
    failures('Left', 'left'),
    {
      header: 'Matrix',
      extra: true,
      cell: ({ plan, attemptCount, uncounted }) =>
        attemptCount + uncounted.length > 0 && (
          <a
            className="not-printed"
            href={pagePaths.planBuild(plan, build, product, brand)}
            aria-label={`Matrix of ${plan.toUpperCase()}`}
          >
            Matrix
          </a>
        ),
    },
  ];
}

function Failures({ verdict: { product, brand, build, plans } }: { verdict: Readiness }) {
  const query = { product, brand, build, ...useFailureQuery() };
  const failures = usePages(listBuildFailures, { query }, { keepPrevious: true });
  const suiteOf = (name: string) => plans.find(({ plan }) => plan === name)?.suite;
  return <FailureList failures={failures} product={product} suiteOf={suiteOf} />;
}

function BuildFacts({ verdict }: { verdict: Readiness }) {
  const { fingerprint, vendorFingerprint, securityPatch, baseOs, testedAt } = verdict;
  const code = (text?: string) => text && <code>{text}</code>;
  if (!testedAt) return null;
  return (
    <Card title="About this build">
      <Facts
        facts={[
          ['Fingerprint', code(fingerprint)],
          ['Vendor', vendorFingerprint !== fingerprint && code(vendorFingerprint)],
          ['Patch level', securityPatch],
          ['Base OS', code(baseOs)],
          ['Last tested', <Time iso={testedAt} />],
        ]}
      />
    </Card>
  );
}
