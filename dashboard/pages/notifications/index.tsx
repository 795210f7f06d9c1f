import { Bell } from 'lucide-react';
import { listNotifications } from '../../../shared/model/api/notifications';
import { listTests } from '../../../shared/model/api/tests';
import type { Notification } from '../../../shared/model/notification';
import { CsvButton, Select } from '../../components/controls';
import { Card, Page } from '../../components/page';
import { ProductChoice } from '../../components/product-choice';
import { SearchBox } from '../../components/search-box';
import { Empty, Loaded } from '../../components/states';
import { useAll, usePages } from '../../lib/api';
import { useChoice, useParam, useScope } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { entriesOf, Entry } from './entry';
import { csvOf } from './export';
import './notifications.css';

/** A build has one for each module and variant that changed. */
const NOTIFICATIONS_AT_A_TIME = 200;

const KIND_LABELS: Record<Notification['kind'], string> = {
  cases: 'Broken and fixed cases',
  'failure-rate': 'Cases that fail more',
  'lab-fault': 'Lab faults',
  quiet: 'Modules gone quiet',
  performance: 'Performance changes',
  'performance-digest': 'Performance digests',
  coverage: 'Falls in coverage',
  readiness: 'Readiness of builds',
};
const KINDS = Object.keys(KIND_LABELS) as Notification['kind'][];
const KIND_OPTIONS = [
  { value: '', label: 'All kinds' },
  ...KINDS.map((value) => ({ value, label: KIND_LABELS[value] })),
];

export default function NotificationsPage() {
  const [module, setModule] = useParam('module');
  const [kind, [, setKind]] = [useChoice('kind', KINDS), useParam('kind')];
  const [build, setBuild] = useParam('build', { replace: true });
  const scope = useScope();
  const names = useAll(listTests).data?.map(({ name }) => name) ?? [];
  const query = usePages(listNotifications, {
    query: { ...scope, module, kind, build: build.trim(), limit: NOTIFICATIONS_AT_A_TIME },
  });
  const options = [...new Set(['', ...names, module])].map((value) => ({ value, label: value || 'All modules' }));
  const tools = (
    <>
      <SearchBox label="Build ID" value={build} onChange={setBuild} />
      <Select label="Module" value={module} options={options} onChange={setModule} />
      <Select label="Kind" value={kind ?? ''} options={KIND_OPTIONS} onChange={setKind} />
      {query.data?.[0] && <CsvButton name="Notifications" rows={async () => csvOf(await query.loadAll(), scope)} />}
    </>
  );
  return (
    <Page
      title="Notifications"
      subtitle="What changed, as it was told to subscribers."
      actions={
        <>
          <ProductChoice />
          <a className="button" href={pagePaths.favorites()}>
            <Bell />
            Choose what is mailed to you
          </a>
        </>
      }
    >
      <Card flush title="Newest first" tools={tools}>
        <Loaded query={query}>
          {(items) =>
            items.length === 0 ? (
              <Empty icon={Bell} title="There has been nothing to tell">
                Breakages, fixes, lab faults and changes in performance or coverage appear here.
              </Empty>
            ) : (
              <ul className="list">
                {[...entriesOf(items)].map(([key, own]) => (
                  <Entry key={key} notifications={own} mayGoOn={query.hasNextPage && own.includes(items.at(-1)!)} />
                ))}
              </ul>
            )
          }
        </Loaded>
        {query.hasNextPage && (
          <button className="show-more" disabled={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
            Show older
          </button>
        )}
      </Card>
    </Page>
  );
}
