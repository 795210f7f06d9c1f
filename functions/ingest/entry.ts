// Pub/Sub pushes here. IAM lets nobody else in.
import { http } from '@google-cloud/functions-framework';
import { createIngest } from '../../shared/features/uploads';
import { leaveTimeoutsToFrontEnd } from '../../shared/platform/google/front-end';
import { receivePushes } from '../../shared/platform/google/push';
import { openGoogleServices } from '../../shared/platform/google/services';
import { withFormatCheck } from '../../shared/storage/format';

leaveTimeoutsToFrontEnd();
const services = withFormatCheck(openGoogleServices(process.env));

export const ingest = receivePushes(createIngest(services), services.log);
http('ingest', ingest);
