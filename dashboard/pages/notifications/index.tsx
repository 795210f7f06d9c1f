import { Bell } from 'lucide-react';
import { useState } from 'react';
import { listNotifications } from '../../../shared/model/api/notifications';
import { listTests } from '../../../shared/model/api/tests';
import { totalOf, type Notification } from '../../../shared/model/notification';
import { linesOf, subjectPathOf, type Line } from '../../../shared/model/notification-lines';
import { Badge } from '../../components/badges';
import { CsvButton, Select } from '../../components/controls';
import { Card, Page } from '../../components/page';
import { ProductChoice } from '../../components/product-choice';
import { Empty, Loaded } from '../../components/states';
import { Time } from '../../components/text';
import { useAll, usePages } from '../../lib/api';
import { formatCount, formatTime } from '../../lib/format';
import { useChoice, useParam, useScope } from '../../lib/location';
import { BASE_PATH, pagePaths } from '../../lib/paths';
import './notifications.css';

const LINES_AT_FIRST = 3;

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

const detailOf = ({ detail, reason }: Line) => [detail, reason].filter(Boolean).join(' · ');

function csvOf(notifications: Notification[]) {
  const rows = notifications.flatMap((each) =>
    linesOf(each, formatTime).map((line) => [
      each.createdAt,
      each.module,
      each.build?.name,
      line.label,
      line.name,
      detailOf(line),
    ]),
  );
  return [['Time', 'Module', 'Build', 'Event', 'Subject', 'Details'], ...rows];
}

export default function NotificationsPage() {
  const [module, setModule] = useParam('module');
  const [kind, [, setKind]] = [useChoice('kind', KINDS), useParam('kind')];
  const names = useAll(listTests).data?.map(({ name }) => name) ?? [];
  const query = usePages(listNotifications, { query: { ...useScope(), module, kind, limit: 50 } });
  const options = [...new Set(['', ...names, module])].map((value) => ({ value, label: value || 'All modules' }));
  const tools = (
    <>
      <Select label="Module" value={module} options={options} onChange={setModule} />
      <Select label="Kind" value={kind ?? ''} options={KIND_OPTIONS} onChange={setKind} />
      {query.data?.[0] && <CsvButton name="Notifications" rows={async () => csvOf(await query.loadAll())} />}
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
                {items.map((item) => (
                  <Item key={item.id} notification={item} />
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

function Item({ notification }: { notification: Notification }) {
  const [isOpen, setOpen] = useState(false);
  const { module, build, createdAt, kind } = notification;
  const lines = linesOf(notification, formatTime);
  const total = totalOf(notification);
  return (
    <li className="notification">
      <div>
        <a className="plain strong wrap" href={BASE_PATH + subjectPathOf(notification)}>
          {module}
        </a>
        <small className="clip">
          <Time iso={createdAt} />
          {build?.name && ` · build ${build.name}`}
          {kind === 'performance-digest' && ' · daily digest'}
        </small>
      </div>
      <ul>
        {lines.slice(0, isOpen ? undefined : LINES_AT_FIRST).map((line, at) => (
          <li key={at}>
            <Badge tone={line.tone}>{line.label}</Badge>
            <a className="plain wrap" href={BASE_PATH + line.path}>
              {line.name}
            </a>
            <small className="wrap">{detailOf(line)}</small>
          </li>
        ))}
        {total > Math.min(lines.length, LINES_AT_FIRST) && (
          <li>
            <button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
              {isOpen ? 'Show fewer' : `${formatCount(total - Math.min(lines.length, LINES_AT_FIRST))} more`}
            </button>
            {isOpen && total > lines.length && (
              <small>
                These are the first {lines.length} of {formatCount(total)}. The module's pages have the rest.
              </small>
            )}
          </li>
        )}
      </ul>
    </li>
  );
}
