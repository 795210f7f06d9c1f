import {
  getCoverageFile,
  getCoverageSource,
  type CoverageFile,
  type SourceText,
} from '../../../shared/model/api/coverage';
import type { RunDetail } from '../../../shared/model/api/runs';
import { Loaded, Notice } from '../../components/states';
import { useApi } from '../../lib/api';
import { formatBuild, formatVariant } from '../../lib/format';
import { useParam } from '../../lib/location';
import { PathTrail } from './files';
import { SourceLines } from './source-lines';

export function SourceFile({ run, path }: { run: RunDetail; path: string }) {
  const [base] = useParam('base');
  const request = { params: { module: run.module, id: run.id }, query: { path } };
  const file = useApi(getCoverageFile, request);
  const source = useApi(getCoverageSource, request);
  const before = useApi(
    getCoverageFile,
    { ...request, params: { module: run.module, id: base } },
    { enabled: base !== '' },
  );
  // The counts do not wait for the source, whose host may be slow.
  const unavailable = source.error ? source.error.message : source.data?.unavailable;
  return (
    <>
      <div className="row">
        <PathTrail path={path} />
        <span className="muted wrap">
          Build {formatBuild(run.build)} · {formatVariant(run)}
        </span>
      </div>
      <Loaded query={file}>
        {(file) => (
          <>
            {unavailable && <Notice>Only the executable lines are listed, without their text. {unavailable}</Notice>}
            {before.error && <Notice tone="warn">Lost and gained lines are not marked. {before.error.message}</Notice>}
            {before.data && before.data.lines.join() !== file.lines.join() && (
              <Notice tone="warn">
                The file differs between the two builds, so lines that moved may show as lost or gained.
              </Notice>
            )}
            <SourceLines
              key={path}
              file={file}
              before={before.data}
              text={source.data?.text}
              note={noteOf(file, source.data)}
            />
          </>
        )}
      </Loaded>
    </>
  );
}

function noteOf(file: CoverageFile, source?: SourceText): string {
  if (!source) return '';
  if (source.text !== undefined && !source.revision)
    return 'The text is the current one, and may differ from that measured';
  return file.revision && `Revision ${file.revision.slice(0, 12)}`;
}
