import { notificationsAcrossAbis } from '../../../shared/model/abis';
import type { Page } from '../../../shared/model/api/endpoint';
import { listNotifications } from '../../../shared/model/api/notifications';
import type { Notification } from '../../../shared/model/notification';
import { variantName } from '../../../shared/model/notification-lines';
import { AllClear } from '../../components/all-clear';
import { VerdictBadge } from '../../components/badges';
import { describeRange } from '../../components/case-standing';
import { Card } from '../../components/page';
import { Empty, Loaded, type Reading } from '../../components/states';
import { CaseName, Time } from '../../components/text';
import { useApi } from '../../lib/api';
import { formatCount } from '../../lib/format';
import { useScope } from '../../lib/location';
import { pagePaths } from '../../lib/paths';

const CHANGES_SHOWN = 8;
const CASES_IN_CHANGE = 2;

export function useRecentChanges() {
  return useApi(listNotifications, { query: { ...useScope(), kind: 'cases', limit: CHANGES_SHOWN } });
}

export function RecentChanges({ notifications }: { notifications: Reading<Page<Notification>> }) {
  return (
    <Card flush title="Recently broken and fixed" tools={<a href={pagePaths.triage()}>Triage</a>}>
      <Loaded query={notifications}>
        {({ items: changes, nextCursor }) => {
          if (changes.length === 0 && nextCursor)
            return <Empty title="None of the newest notifications is about this product" />;
          if (changes.length === 0) return <AllClear title="No notification tells of a broken or fixed case" />;
          return (
            <ul className="list">
              {notificationsAcrossAbis(changes).map((change) => (
                <Change key={change.id} change={change} />
              ))}
            </ul>
          );
        }}
      </Loaded>
    </Card>
  );
}

function Change({ change }: { change: Notification }) {
  const { module, broken, fixed, brokenTotal, fixedTotal, createdAt } = change;
  return (
    <li className="change">
      <div className="change-head">
        <a className="plain strong clip" href={pagePaths.module(module)}>
          {module}
        </a>
        <small>
          <Time iso={createdAt} relative />
        </small>
      </div>
      <small className="clip">{variantName(broken[0] ?? fixed[0])}</small>
      <div className="row">
        {brokenTotal > 0 && <VerdictBadge verdict="failed">{formatCount(brokenTotal)} broke</VerdictBadge>}
        {fixedTotal > 0 && <VerdictBadge verdict="passed">{formatCount(fixedTotal)} fixed</VerdictBadge>}
        <small className="wrap">{broken[0] ? describeRange(broken[0]) : change.build?.name}</small>
      </div>
      {broken.slice(0, CASES_IN_CHANGE).map((item) => (
        <a
          key={item.case}
          href={item.runId ? pagePaths.run(module, item.runId, item.case) : pagePaths.case(module, item.case)}
        >
          <CaseName name={item.case} />
        </a>
      ))}
    </li>
  );
}
