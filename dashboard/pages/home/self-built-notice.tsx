import { getSelfBuilt } from '../../../shared/model/api/self-built';
import type { TestSummary } from '../../../shared/model/api/tests';
import { SelfBuiltButton } from '../../components/self-built';
import { Notice } from '../../components/states';
import { useApi } from '../../lib/api';
import { plural } from '../../lib/format';
import { useHasRole } from '../../lib/session';

/** For a lab that would otherwise see nothing of some modules. */
export function SelfBuiltNotice({ modules }: { modules: TestSummary[] }) {
  const unseen = modules.flatMap(({ variantCount, withoutPostsubmit }) =>
    !variantCount && withoutPostsubmit?.selfBuilt ? withoutPostsubmit : [],
  );
  const choice = useApi(getSelfBuilt, {}, { enabled: unseen.length > 0 }).data;
  const mayChoose = useHasRole('administrator');
  if (unseen.length === 0 || choice?.counted !== false) return null;
  const failCount = unseen.reduce((sum, each) => sum + each.failCount, 0);
  return (
    <div className="stack">
      <Notice tone="warn">
        Self-built images (<code>eng.*</code>) give local runs, and nobody is told of their failures. There are only
        local runs of {plural(unseen.length, 'module')}, with {plural(failCount, 'failing case')}.
        {!mayChoose && ' An administrator can have them counted.'}
      </Notice>
      {mayChoose && (
        <div className="row">
          <SelfBuiltButton counted={false} />
        </div>
      )}
    </div>
  );
}
