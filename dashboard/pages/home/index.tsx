import { listFavorites } from '../../../shared/model/api/favorites';
import { listTests, type TestSummary } from '../../../shared/model/api/tests';
import { UNCOUNTED } from '../../components/all-clear';
import { Page, Stat, Stats } from '../../components/page';
import { ProductChoice } from '../../components/product-choice';
import { VerdictCards } from '../../components/readiness';
import { Empty, Loaded } from '../../components/states';
import { Time } from '../../components/text';
import { useUncounted } from '../../lib/activity';
import { useAll } from '../../lib/api';
import { formatCount, formatShare, plural } from '../../lib/format';
import { useScope } from '../../lib/location';
import { useFileUpload } from '../../lib/use-file-upload';
import { FirstUpload } from './first-upload';
import { ModuleTable } from './module-table';
import { RecentChanges, useRecentChanges } from './recent-changes';
import { UploadButton, UploadState } from '../../components/file-upload';
import { SelfBuiltNotice } from './self-built-notice';
import './home.css';

export function HomePage() {
  const scope = useScope();
  const modules = useAll(listTests, { query: scope });
  const favorites = useAll(listFavorites);
  const notifications = useRecentChanges();
  const upload = useFileUpload();
  return (
    <Loaded query={modules}>
      {(items) =>
        items.length === 0 && scope.product ? (
          <Page title="Modules" actions={<ProductChoice />}>
            <Empty title={`No module has postsubmit results on ${scope.product}`} />
          </Page>
        ) : items.length === 0 ? (
          <FirstUpload upload={upload} />
        ) : (
          <Page
            title="Modules"
            subtitle={<Freshness modules={items} />}
            actions={
              <>
                <ProductChoice />
                <UploadButton upload={upload} />
              </>
            }
          >
            <UploadState upload={upload} />
            <SelfBuiltNotice modules={items} />
            <VerdictCards query={scope} />
            <Totals modules={items} />
            <div className="with-aside">
              <div className="stack">
                <Loaded query={favorites}>
                  {(favorites) => <ModuleTable modules={items} favorites={favorites} />}
                </Loaded>
              </div>
              <RecentChanges notifications={notifications} />
            </div>
          </Page>
        )
      }
    </Loaded>
  );
}

function Freshness({ modules }: { modules: TestSummary[] }) {
  const starts = modules.flatMap((module) => module.lastRunAt ?? []).sort();
  const uncounted = modules.length - starts.length;
  return (
    <>
      {starts.length > 0 && (
        <>
          Postsubmit results. Newest run: <Time iso={starts.at(-1)!} relative />.{' '}
        </>
      )}
      {useUncounted() && `${UNCOUNTED}. `}
      {uncounted > 0 &&
        `Not counted: ${plural(uncounted, 'module')} with no postsubmit run${modules.some((each) => !each.lastRunAt && !each.withoutPostsubmit) ? ' that the alert job has read yet' : ''}.`}
    </>
  );
}

function Totals({ modules }: { modules: TestSummary[] }) {
  const total = (countOf: (module: TestSummary) => number | boolean) =>
    modules.reduce((sum, module) => sum + Number(countOf(module)), 0);
  const [passing, broken, fresh] = [
    total((each) => each.passCount),
    total((each) => each.failCount),
    total((each) => each.newCount),
  ];
  const [failing, stale] = [total((each) => each.failCount > 0), total((each) => each.stale)];
  // While a run waits, a zero would be an all-clear on a guess.
  const isSettled = useUncounted() === false;
  const countsAny = modules.some(({ variantCount }) => variantCount > 0);
  const trouble = (count: number) => (count > 0 ? formatCount(count) : !isSettled ? '…' : countsAny ? '0' : '–');
  return (
    <Stats>
      <Stat
        label="Failing modules"
        value={trouble(failing)}
        tone={failing > 0 ? 'bad' : undefined}
        note={`of ${formatCount(modules.length)}`}
      />
      <Stat
        label="Newly broken"
        value={trouble(fresh)}
        tone={fresh > 0 ? 'bad' : undefined}
        note="in the newest builds"
      />
      <Stat
        label="Broken cases"
        value={trouble(broken)}
        note={`${formatCount(total((each) => each.knownCount))} with a known issue`}
      />
      <Stat label="Flaky cases" value={formatCount(total((each) => each.flakyCount))} note="by their record" />
      <Stat
        label="Pass rate"
        value={broken > 0 || isSettled ? formatShare(passing, passing + broken) : '…'}
        note={`${formatCount(passing)} passing`}
      />
      <Stat
        label="Stale modules"
        value={formatCount(stale)}
        tone={stale > 0 ? 'warn' : undefined}
        note="overdue for a run"
      />
    </Stats>
  );
}
