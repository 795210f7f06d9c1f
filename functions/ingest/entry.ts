// Pub/Sub pushes here. IAM lets nobody else in.
import { http } from '@google-cloud/functions-framework';
import { createIngest } from '../../shared/features/uploads';
import { leaveTimeoutsToFrontEnd } from '../../shared/platform/google/front-end';
import { openGooglePorts } from '../../shared/platform/google/ports';
import { receivePushes } from '../../shared/platform/google/push';
import { withFormatCheck } from '../../shared/storage/format';

leaveTimeoutsToFrontEnd();
const ports = withFormatCheck(openGooglePorts(process.env));

export const ingest = receivePushes(createIngest(ports), ports.log);
http('ingest', ingest);
