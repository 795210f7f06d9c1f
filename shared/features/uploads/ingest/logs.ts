// Logs that are sent after their results. Once the failures have what they need, the logs' own upload is deleted.
import type { Services } from '../../../storage/services';
import { gatherEvidence } from '../../evidence';
import { getRuns } from '../../runs';
import { rawFileOf } from '../raw-file';
import { runsOfUpload } from '../removal/runs';
import { changeUpload, getUpload, recordEvent, type StoredUpload, withWarnings } from '../store/upload';

export async function ingestLogs(services: Services, logs: StoredUpload): Promise<void> {
  const { entities, objects } = services;
  const results = await getUpload(entities, logs.parameters.logsOf!);
  if (results?.life.status === 'queued') throw new Error('The results that these logs belong to are being read.');
  if (results?.life.status === 'ingested') {
    const runs = (await getRuns(entities, await runsOfUpload(services, results))).filter((run) => run !== undefined);
    const { warnings, uncutCount } = await gatherEvidence(services, {
      runs,
      results: rawFileOf(objects, results),
      logs: rawFileOf(objects, logs),
      areSentApart: true,
      receivedAt: logs.receivedAt,
    });
    await changeUpload(services, results.id, (upload) => ({ ...withWarnings(upload, warnings), logs: { uncutCount } }));
  }
  // Ingest may not delete objects, so the scheduled job ends this.
  await recordEvent(services, logs.id, { type: 'delete' });
  services.log.info('logs read');
}
