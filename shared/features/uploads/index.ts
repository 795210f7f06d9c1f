export { onlyWhenReady, publishQueued } from './held-back';
export { createIngest } from './ingest';
export { noteFailure, setAside, withRetryLimit } from './ingest/failures';
export { expireNotifications, expireRuns } from './removal/expiry';
export { settleAbandonedRuns } from './removal/settle';
export { uploadRoutes } from './routes';
export { uploadRecordRoutes } from './routes/records';
export { reviveUploads } from './step';
export { listQueued, type StoredUpload, requireUpload, UPLOADS_FOLDER, uploadsOfObject } from './store/upload';
