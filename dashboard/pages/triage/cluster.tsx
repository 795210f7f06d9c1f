import { listClusterModules, listClusters } from '../../../shared/model/api/breakages';
import { AllClear } from '../../components/all-clear';
import { BreakageTable } from '../../components/breakage-table';
import { LAB_FAULT_SIGNS } from '../../components/case-standing';
import { Card, Page } from '../../components/page';
import { ProductChoice } from '../../components/product-choice';
import { Loaded, Notice } from '../../components/states';
import { CodeBlock } from '../../components/text';
import { useAll } from '../../lib/api';
import { formatCount, plural } from '../../lib/format';
import { useParam, useScope, withParams } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { ClusterBadges, MarkClusterButton, NO_REASON } from './clusters';

export default function ClusterPage({ id }: { id: string }) {
  const query = useScope();
  const cluster = useAll(listClusters, { query }).data?.find((each) => each.id === id);
  const modules = useAll(listClusterModules, { params: { id }, query });
  const module = useParam('module')[0] || modules.data?.[0]?.module;
  return (
    <Page
      title="Failure cluster"
      crumbs={[{ label: 'Triage', href: pagePaths.triage() }]}
      badges={cluster && <ClusterBadges cluster={cluster} />}
      subtitle={cluster && `${plural(cluster.count, 'breakage')} in ${plural(cluster.moduleCount, 'module')}`}
      actions={
        <>
          <ProductChoice />
          {cluster && <MarkClusterButton cluster={cluster} />}
        </>
      }
    >
      {cluster?.labFault && <Notice tone="warn">The lab may be at fault. {LAB_FAULT_SIGNS}</Notice>}
      {cluster && <Card>{cluster.reason ? <CodeBlock text={cluster.reason} /> : NO_REASON}</Card>}
      <Loaded query={modules}>
        {(members) =>
          module === undefined ? (
            <AllClear title="Nothing is broken for this reason now" />
          ) : (
            <>
              <nav className="row" aria-label="Modules">
                {members.map((member) => (
                  <a
                    key={member.module}
                    className="chip"
                    href={withParams({ module: member.module })}
                    aria-current={member.module === module}
                  >
                    <span className="clip">{member.module}</span>
                    <span className="tab-count">{formatCount(member.count)}</span>
                  </a>
                ))}
              </nav>
              <BreakageTable title={module} module={module} cluster={id} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
