import { getSelfBuilt } from '../../../shared/model/api/self-built';
import { Card } from '../../components/page';
import { SelfBuiltButton } from '../../components/self-built';
import { SettingsFrame } from '../../components/settings-frame';
import { Loaded } from '../../components/states';
import { useApi } from '../../lib/api';

export default function BuildSettingsPage() {
  return (
    <SettingsFrame>
      <Loaded query={useApi(getSelfBuilt)}>
        {({ counted }) => (
          <Card title="Self-built images">
            <div className="stack">
              <p>
                AOSP names a build <code>eng.USER</code> when it is made outside a build server.{' '}
                {counted
                  ? 'Runs of such builds are counted as postsubmit. Where the name has no date, each invocation, with its retries, is a build of its own.'
                  : 'Runs of such builds are local: they change no count, and nobody is told of their failures. If they are what this lab tests, count them. That also applies to the runs that are stored.'}
              </p>
              <div className="row">
                <SelfBuiltButton counted={counted} />
              </div>
            </div>
          </Card>
        )}
      </Loaded>
    </SettingsFrame>
  );
}
