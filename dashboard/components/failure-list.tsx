import { CircleCheck, Terminal } from 'lucide-react';
import { useState } from 'react';
import { literalPattern } from '../../shared/model/api/known-issues';
import type { FailurePage, OpenFailure } from '../../shared/model/api/readiness';
import { groupBy } from '../../shared/model/lists';
import { formatCount, plural } from '../lib/format';
import { useChoice, useParam, withParams } from '../lib/location';
import { pagePaths } from '../lib/paths';
import { runCommand } from '../../shared/model/tradefed-commands';
import { CsvButton, Dialog, Select, Tabs } from './controls';
import { IssueButton, IssueLine } from './known-issue';
import { Card } from './page';
import { SearchBox } from './search-box';
import { Empty, Loaded, Notice, type Reading } from './states';
import { csvRows, type Column, type Pages } from './table';
import { CaseName, CodeBlock } from './text';
import './readiness.css';

const GROUPS = [
  { value: 'cause', label: 'By cause' },
  { value: 'module', label: 'By module' },
] as const;

const CSV_COLUMNS: Column<OpenFailure>[] = [
  { header: 'Plan', value: (row) => row.plan },
  { header: 'Module', value: (row) => row.module },
  { header: 'Case', value: (row) => row.case },
  { header: 'ABIs', value: (row) => row.abis.join(' ') },
  { header: 'Failed attempts', value: (row) => row.failedAttempts },
  { header: 'Attempts', value: (row) => row.attempts },
  { header: 'Last passed in', value: (row) => (row.lastPassedBuild === null ? 'never' : row.lastPassedBuild) },
  { header: 'Waived', value: (row) => row.waived },
  { header: 'Bug', value: (row) => row.knownIssue?.link },
  { header: 'Note', value: (row) => row.knownIssue?.note },
  { header: 'Granted by', value: (row) => row.knownIssue?.grantedBy },
  { header: 'Cause', value: (row) => row.cause },
  { header: 'Message', value: (row) => row.message },
];

/** The choices of the list, which lie in the address. */
export function useFailureQuery() {
  return {
    search: useParam('failure')[0],
    state: useChoice('show', ['left', 'waived']),
    group: useChoice('group', ['module']) ?? ('cause' as const),
  };
}

interface FailureListProps {
  failures: Reading<OpenFailure[]> & Pages<OpenFailure> & { firstPage?: FailurePage };
  product: string;
  suiteOf(plan: string): string | undefined;
}

/** A case that fails on several ABIs is one row. */
export function FailureList({ failures, product, suiteOf }: FailureListProps) {
  const { search, state, group } = useFailureQuery();
  const [[, setSearch], [, setGroup]] = [useParam('failure', { replace: true }), useParam('group')];
  const { left = 0, waived = 0, unlisted = 0 } = failures.firstPage ?? {};
  const counts = { all: left + waived, left, waived };
  const tabs = ([undefined, 'left', 'waived'] as const).map((show) => ({
    label: { all: 'All failures', left: 'Left', waived: 'Waived' }[show ?? 'all'],
    count: failures.firstPage && counts[show ?? 'all'],
    href: withParams({ show }),
    current: show === state,
  }));
  const tools = (
    <>
      <SearchBox label="Search the failures" value={search} onChange={setSearch} />
      <Select label="Grouping" value={group} options={GROUPS} onChange={setGroup} />
      <CsvButton name="Failures" rows={async () => csvRows(CSV_COLUMNS, await failures.loadAll())} />
    </>
  );
  return (
    <Card flush heading={<Tabs pills label="Which failures" tabs={tabs} />} tools={tools}>
      {unlisted > 0 && (
        <Notice tone="warn">{plural(unlisted, 'more failure')} cannot be listed, and so cannot be waived.</Notice>
      )}
      <Loaded query={failures}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty icon={CircleCheck} title="No failure matches" />
          ) : (
            <ul className="failure-groups" aria-label="Failures">
              {[...groupBy(rows, (row) => row[group])].map(([name, ofGroup]) => (
                <li key={name}>
                  <h3 className="failure-group">
                    {name || 'No message'} <small>{plural(ofGroup[0]!.groupSize, 'case')}</small>
                  </h3>
                  <ul>
                    {ofGroup.map((row) => (
                      <FailureRow
                        key={JSON.stringify([row.plan, row.module, row.case])}
                        {...{ row, group, product }}
                        suite={suiteOf(row.plan)}
                      />
                    ))}
                  </ul>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      {failures.hasNextPage && (
        <button className="show-more" disabled={failures.isFetchingNextPage} onClick={() => failures.fetchNextPage()}>
          Show more: these are {formatCount(failures.data?.length ?? 0)} of {formatCount(counts[state ?? 'all'])}
        </button>
      )}
    </Card>
  );
}

function FailureRow(props: { row: OpenFailure; group: string; product: string; suite?: string }) {
  const { row, group, product, suite } = props;
  const { module, plan, abis, failedAttempts, attempts, lastPassedBuild, knownIssue } = row;
  const where = [plan.toUpperCase(), group === 'cause' && module, abis.join(', '), group === 'module' && row.message];
  const waiver = {
    waiver: true,
    module: literalPattern(module),
    case: literalPattern(row.case),
    product: literalPattern(product) || undefined,
    note: knownIssue?.note,
    link: knownIssue?.link,
  };
  return (
    <li className="failure-row">
      <div>
        <a href={pagePaths.run(module, row.runId, row.case)}>
          <CaseName name={row.case} />
        </a>
        <small className="clip">{where.filter(Boolean).join(' · ')}</small>
        {knownIssue && <IssueLine issue={knownIssue} />}
        {row.waived && (
          <small>
            Granted by {knownIssue!.grantedBy} on {knownIssue!.grantedAt?.slice(0, 10)}
          </small>
        )}
      </div>
      <div>
        <span>
          Failed {failedAttempts} of {plural(attempts, 'attempt')}
        </span>
        <small className="wrap">
          {lastPassedBuild === null ? 'Never passed here' : lastPassedBuild && `Last passed in ${lastPassedBuild}`}
        </small>
      </div>
      <span className="row failure-actions">
        <RunButton row={row} suite={suite} />
        {!row.waived && <IssueButton issue={waiver}>Waive</IssueButton>}
      </span>
    </li>
  );
}

function RunButton({ row: { plan, module, abis, case: name }, suite }: { row: OpenFailure; suite?: string }) {
  const [isOpen, setOpen] = useState(false);
  const target = { suite, plan, module, abi: abis.length === 1 ? abis[0] : undefined };
  const ofModule = runCommand(target);
  if (!ofModule) return null;
  return (
    <>
      <button className="button" onClick={() => setOpen(true)}>
        <Terminal />
        Run
      </button>
      {isOpen && (
        <Dialog title="Run it again" onClose={() => setOpen(false)}>
          <div className="stack">
            <h3>This case</h3>
            <CodeBlock text={runCommand({ ...target, case: name })!} />
            <h3>Its whole module</h3>
            <CodeBlock text={ofModule} />
          </div>
        </Dialog>
      )}
    </>
  );
}
