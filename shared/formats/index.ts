import { InvalidUpload } from '../model/errors';
import type { PlanHeader, ReportSink, UploadSource } from '../model/report';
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

/** The invocations of a file that have runs. It is read only until the first run of each one that begins at one of `starts`. */
export async function readPlanHeaders(
  source: UploadSource,
  upload: Parameters<typeof readUpload>[1],
  starts: readonly number[],
): Promise<PlanHeader[]> {
  const [headers, awaited, enough] = [
    new Set<PlanHeader>(),
    new Set<number | undefined>(starts),
    new Error('All are found.'),
  ];
  const sink = idleSink({
    close({ plan }) {
      if (!plan) return;
      headers.add(plan);
      if (awaited.delete(plan.startedAt) && awaited.size === 0) throw enough;
    },
  });
  await readUpload(source, upload, sink).catch((error: unknown) => {
    if (error !== enough) throw error;
  });
  return [...headers];
}
