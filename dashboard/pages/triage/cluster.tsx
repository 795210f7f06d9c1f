import { listQueue } from '../../../shared/model/api/triage';
import { AllClear } from '../../components/all-clear';
import { BreakageTable } from '../../components/breakage-table';
import { LAB_FAULT_SIGNS } from '../../components/case-standing';
import { Card, Facts, Page } from '../../components/page';
import { ProductChoice } from '../../components/product-choice';
import { Loaded, Notice } from '../../components/states';
import { CodeBlock, Time } from '../../components/text';
import { useAll } from '../../lib/api';
import { formatCount, plural } from '../../lib/format';
import { useParam, useScope, withParams } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { useActions } from './actions';
import { ClusterBadges, ClusterButtons, NO_REASON, OwnerButton } from './cells';

import './triage.css';

export default function ClusterPage({ id }: { id: string }) {
  const queue = useAll(listQueue, { query: { ...useScope(), cluster: id } });
  const row = queue.data?.[0];
  const module = useParam('module')[0] || row?.modules[0]?.module;
  const { act, dialog } = useActions();
  return (
    <Page
      title="Failure cluster"
      crumbs={[{ label: 'Triage', href: pagePaths.triage() }]}
      badges={row && <ClusterBadges row={row} />}
      subtitle={row && `${plural(row.cases, 'case')} in ${plural(row.modules.length, 'module')}`}
      actions={
        <>
          <ProductChoice />
          {row && <ClusterButtons row={row} act={act} />}
        </>
      }
    >
      {row?.labFault && <Notice tone="warn">The lab may be at fault. {LAB_FAULT_SIGNS}</Notice>}
      <Loaded query={queue}>
        {() =>
          row && module ? (
            <>
              <Card>
                <div className="stack">
                  {row.reason ? <CodeBlock text={row.reason} /> : NO_REASON}
                  <Facts
                    facts={[
                      ['Thrown in', row.site && <code>{row.site}</code>],
                      ['Owner', <OwnerButton key="owner" row={row} act={act} />],
                      ['Since', <Time key="since" iso={row.since} />],
                      ['Products', row.products.join(', ')],
                    ]}
                  />
                </div>
              </Card>
              <nav className="row" aria-label="Modules">
                {row.modules.map((member) => (
                  <a
                    key={member.module}
                    className="chip"
                    href={withParams({ module: member.module })}
                    aria-current={member.module === module}
                  >
                    <span className="clip">{member.module}</span>
                    <span className="tab-count">{formatCount(member.cases)}</span>
                  </a>
                ))}
              </nav>
              <BreakageTable title={module} module={module} cluster={id} />
            </>
          ) : (
            <AllClear title="Nothing is broken for this reason now" />
          )
        }
      </Loaded>
      {dialog}
    </Page>
  );
}
