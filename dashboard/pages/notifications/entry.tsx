import { useState } from 'react';
import { notificationsAcrossAbis } from '../../../shared/model/abis';
import { groupBy } from '../../../shared/model/lists';
import { buildOf, totalOf, type Notification } from '../../../shared/model/notification';
import { linesOf, subjectPathOf, type Line } from '../../../shared/model/notification-lines';
import { Badge } from '../../components/badges';
import { Time } from '../../components/text';
import { formatCount, formatTime, plural } from '../../lib/format';
import { withParams } from '../../lib/location';
import { BASE_PATH } from '../../lib/paths';

const LINES_AT_FIRST = 3;
const MODULES_AT_FIRST = 5;

export const detailOf = ({ detail, reason }: Line) => [detail, reason].filter(Boolean).join(' · ');

/** One for each build. Those about no build make one for each kind and day. */
export function entriesOf(notifications: Notification[]): Map<string, Notification[]> {
  return groupBy(notifications, (each) =>
    JSON.stringify(buildOf(each) ?? [each.kind, new Date(each.createdAt).toDateString()]),
  );
}

function titleOf(notification: Notification): string {
  if (notification.kind === 'performance-digest') return 'Daily digest';
  return notification.kind === 'quiet' ? 'Gone quiet' : 'No build named';
}

/** `mayGoOn` if older notifications, which are not read yet, are likely to belong to it. */
export function Entry({ notifications, mayGoOn }: { notifications: Notification[]; mayGoOn: boolean }) {
  const [isOpen, setOpen] = useState(false);
  const newest = notifications[0]!;
  const build = buildOf(newest);
  const sum = (some: Notification[], total: 'brokenTotal' | 'fixedTotal') =>
    some.reduce((count, each) => count + each[total], 0);
  const merged = notificationsAcrossAbis(notifications);
  const [broken, fixed] = [sum(merged, 'brokenTotal'), sum(merged, 'fixedTotal')];
  const modules = [...groupBy(merged, ({ module }) => module)].sort(
    ([, a], [, b]) => sum(b, 'brokenTotal') - sum(a, 'brokenTotal'),
  );
  return (
    <li className="notification-entry">
      <div className="row">
        <h3 className="wrap">
          {build ? (
            <a className="plain" href={withParams({ build })}>
              Build {build}
            </a>
          ) : (
            titleOf(newest)
          )}
        </h3>
        {broken > 0 && <Badge tone="bad">{formatCount(broken)} broken</Badge>}
        {fixed > 0 && <Badge tone="good">{formatCount(fixed)} fixed</Badge>}
        <small>
          <Time iso={newest.createdAt} />
          {mayGoOn && ' · may go on in older notifications'}
        </small>
      </div>
      {modules.slice(0, isOpen ? undefined : MODULES_AT_FIRST).map(([module, own]) => (
        <OfModule key={module} notifications={own} />
      ))}
      {modules.length > MODULES_AT_FIRST && (
        <button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Show fewer modules' : plural(modules.length - MODULES_AT_FIRST, 'more module')}
        </button>
      )}
    </li>
  );
}

function OfModule({ notifications }: { notifications: Notification[] }) {
  const [isOpen, setOpen] = useState(false);
  const lines = notifications.flatMap((each) => linesOf(each, formatTime));
  const total = notifications.reduce((sum, each) => sum + totalOf(each), 0);
  const hidden = total - Math.min(lines.length, LINES_AT_FIRST);
  return (
    <div className="notification">
      <a className="plain strong wrap" href={BASE_PATH + subjectPathOf(notifications[0]!)}>
        {notifications[0]!.module}
      </a>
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
        {hidden > 0 && (
          <li>
            <button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
              {isOpen ? 'Show fewer' : `${formatCount(hidden)} more`}
            </button>
            {isOpen && total > lines.length && (
              <small>
                These are the first {lines.length} of {formatCount(total)}. The CSV has the rest.
              </small>
            )}
          </li>
        )}
      </ul>
    </div>
  );
}
