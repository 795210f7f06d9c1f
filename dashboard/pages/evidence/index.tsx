import { getCase, getRun } from '../../../shared/model/api/runs';
import { EvidenceViewer, useEvidence, type View } from '../../components/evidence';
import { Page } from '../../components/page';
import { Empty, Loaded } from '../../components/states';
import { useApi } from '../../lib/api';
import { formatBuild } from '../../lib/format';
import { navigate, useLocation, withParams } from '../../lib/location';
import { pagePaths } from '../../lib/paths';

export default function EvidencePage(params: { module: string; id: string }) {
  const { name = '', ...view } = Object.fromEntries(useLocation().searchParams);
  const failure = { ...params, name };
  const evidence = useEvidence(failure);
  const run = useApi(getRun, { params }).data;
  const message = useApi(getCase, { params, query: { name } }).data?.message;
  const onChange = (change: View) => navigate(withParams(change), { replace: true });
  return (
    <Page
      title={name}
      crumbs={[
        { label: params.module, href: pagePaths.module(params.module) },
        {
          label: run?.build ? `Build ${formatBuild(run.build)}` : 'Run',
          href: pagePaths.run(params.module, params.id, name),
        },
      ]}
      subtitle={<span className="clip">{message?.split('\n', 1)[0]}</span>}
    >
      <Loaded query={evidence}>
        {(found) =>
          found.crashes.length + found.files.length === 0 ? (
            <Empty title="This case has no logs">They were not uploaded, or are past their retention.</Empty>
          ) : (
            <EvidenceViewer failure={failure} evidence={found} view={view} onChange={onChange} />
          )
        }
      </Loaded>
    </Page>
  );
}
