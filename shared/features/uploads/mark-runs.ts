import { maskPrivate } from '../../model/masking';
import { serialsOf } from '../../model/run';
import { microsecondsOf } from '../../model/upload';
import { amendEachRun, listDevices, marksOfFingerprint, runKey } from '../runs';
import { getUpload } from './store/upload';

/** Format 1 has the fingerprint and serials only on the devices, and the time of receipt only on the upload. */
export const markRuns = amendEachRun('give runs their brand and keys', async (run, { entities }) => {
  const [devices, upload] = await Promise.all([
    listDevices(entities, runKey(run.module, run.id)),
    getUpload(entities, run.uploadIds[0]!),
  ]);
  const [[device], serials] = [devices, serialsOf(devices)];
  const receivedAt = upload ? microsecondsOf(upload.receivedAt) : Infinity;
  return {
    ...marksOfFingerprint(device?.fingerprint),
    fingerprint: device?.fingerprint,
    serials: serials.length > 0 ? serials : undefined,
    receivedAt: receivedAt < run.startedAt ? receivedAt : undefined,
  };
});

/** Unlike the text of cases, which is masked on reading, this is masked as a run is stored. Format 1 did not. */
export const maskRuns = amendEachRun('mask why runs broke off', async ({ incomplete = '' }) => {
  const masked = maskPrivate(incomplete);
  return masked === incomplete ? {} : { incomplete: masked };
});
