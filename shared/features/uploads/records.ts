import { NotFound } from '../../model/errors';
import type { Upload } from '../../model/upload';
import type { EntityReader } from '../../platform/entities';
import { shownStatusOf } from './rules/life';
import { getUpload, type StoredUpload } from './store/upload';

export async function requireStoredUpload(reader: EntityReader, id: string): Promise<StoredUpload> {
  const upload = await getUpload(reader, id);
  if (!upload || upload.life.status === 'deleting') throw new NotFound('upload', id);
  return upload;
}

/** The upload is not being deleted. */
export function describeUpload(upload: StoredUpload): Upload {
  const { id, kind, fileName, bytes, parameters, uploadedBy, receivedAt, life } = upload;
  const { counts, coverage, runCount, flakyCount, runs, plans, files, logs, warnings, runTypes } = upload;
  return {
    ...{ id, kind, fileName, bytes, parameters, uploadedBy, receivedAt },
    status: shownStatusOf(life)!,
    projectCount: upload.sources?.isManifest ? upload.sources.projectCount : undefined,
    error: 'error' in life ? life.error : undefined,
    finishedAt: 'finishedAt' in life ? life.finishedAt : undefined,
    ...{ counts, coverage, runCount, flakyCount, runs, plans, files, logs, warnings, runTypes },
  };
}

export async function requireUpload(reader: EntityReader, id: string): Promise<Upload> {
  return describeUpload(await requireStoredUpload(reader, id));
}
