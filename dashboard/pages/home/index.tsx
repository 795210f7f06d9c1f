import { listFavorites } from '../../../shared/model/api/favorites';
import { listTests, type TestSummary } from '../../../shared/model/api/tests';
import { UNCOUNTED } from '../../components/all-clear';
import { Page } from '../../components/page';
import { ProductChoice } from '../../components/product-choice';
import { VerdictCards } from '../../components/readiness';
import { Empty, Loaded } from '../../components/states';
import { Time } from '../../components/text';
import { useUncounted } from '../../lib/activity';
import { useAll } from '../../lib/api';
import { plural } from '../../lib/format';
import { useScope } from '../../lib/location';
import { useFileUpload } from '../../lib/use-file-upload';
import { FirstUpload } from './first-upload';
import { ModuleTable } from './module-table';
import { RecentChanges, useRecentChanges } from './recent-changes';
import { UploadButton, UploadState } from '../../components/file-upload';
import { SelfBuiltNotice } from './self-built-notice';
import { Totals, useTrends } from './totals';
import './home.css';

export function HomePage() {
  const scope = useScope();
  const modules = useAll(listTests, { query: scope });
  const favorites = useAll(listFavorites);
  const notifications = useRecentChanges();
  const past = useTrends();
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
            <Totals modules={items} past={past} />
            {items.some(({ failCount, variantCount }) => failCount > 1 && variantCount > 1) && (
              <small>
                Here a case counts once for each variant, such as each ABI and product. Triage counts it once for all of
                them.
              </small>
            )}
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
