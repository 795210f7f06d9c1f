import { FileUp } from 'lucide-react';
import { Card, Page } from '../../components/page';
import { Empty } from '../../components/states';
import { CodeBlock } from '../../components/text';
import { BASE_URL } from '../../lib/paths';
import { useSession } from '../../lib/session';
import { UploadButton, UploadState } from '../../components/file-upload';
import type { FileUpload } from '../../lib/use-file-upload';

export function FirstUpload({ upload }: { upload: FileUpload }) {
  const { signIn = 'none', apiUrl = BASE_URL } = useSession().data ?? {};
  const needsToken = signIn !== 'none';
  const authorization = needsToken ? ' -H "Authorization: Bearer $VTS_TOKEN"' : '';
  return (
    <div className="first-upload">
      <Page
        title="No results yet"
        subtitle="Send a first result, and this page shows what is broken, where and since which build."
      >
        <UploadState upload={upload} />
        <div className="drop-zone">
          <Empty icon={FileUp} title="Drop a result file here">
            Tradefed, JUnit, GoogleTest, Mobly, instrumentation, KTAP, dEQP, CTRF, benchmarks or coverage: plain, or in
            a zip or tar.
          </Empty>
          <UploadButton upload={upload} primary />
        </div>
        <Card title="Or send one from a terminal">
          <div className="stack">
            <CodeBlock text={`vts-dashboard upload --url ${apiUrl} test_result.xml`} />
            <CodeBlock text={`curl${authorization} --data-binary @test_result.xml ${apiUrl}/api/v1/uploads`} />
          </div>
        </Card>
      </Page>
    </div>
  );
}
