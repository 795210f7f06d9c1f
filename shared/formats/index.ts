import { InvalidUpload } from '../model/errors';
import type { ReportSink, UploadSource } from '../model/report';
import type { Upload } from '../model/upload';
import { readFiles } from './files';
import { idleSink } from './idle-sink';
import { readHostReport } from './vts/host-report';
import { readMessage } from './vts/message';
import { readSuiteResult } from './vts/suite-result';

/**
 * Feeds all that an upload holds to the sink. Bad input throws `InvalidUpload`; a fault of the source or the sink
 * passes unchanged, so that the caller can try again.
 */
export async function readUpload(
  source: UploadSource,
  upload: Pick<Upload, 'kind' | 'parameters' | 'fileName'>,
  sink: ReportSink,
): Promise<void> {
  if (upload.kind === 'file') return readFiles(source, upload, sink);
  const message = await readMessage(source);
  return upload.kind === 'host-report' ? readHostReport(message, sink) : readSuiteResult(message, sink);
}

/** Whether a file gives runs, of which none has a time or a build. It is read only as far as the first that has. */
export async function isUndatedFile(source: UploadSource, upload: Parameters<typeof readUpload>[1]): Promise<boolean> {
  let hasRuns = false;
  const sink = idleSink({
    close({ startedAt, testBuild, devices }) {
      if (startedAt !== undefined || testBuild || devices?.[0]?.build) throw new InvalidUpload('It is dated.');
      hasRuns = true;
    },
  });
  try {
    await readUpload(source, upload, sink);
    return hasRuns;
  } catch (error) {
    if (error instanceof InvalidUpload) return false;
    throw error;
  }
}
