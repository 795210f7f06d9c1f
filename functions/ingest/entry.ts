// Pub/Sub pushes here. IAM lets nobody else in.
import { http } from '@google-cloud/functions-framework';
import { createIngest, onlyWhenReady, withRetryLimit } from '../../shared/features/uploads';
import { leaveTimeoutsToFrontEnd } from '../../shared/platform/google/front-end';
import { openGooglePorts } from '../../shared/platform/google/ports';
import { receivePushes } from '../../shared/platform/google/push';
import { withFormatCheck } from '../../shared/storage/format';
import { createServices } from '../../shared/storage/services';

leaveTimeoutsToFrontEnd();
const ports = withFormatCheck(openGooglePorts(process.env));

const subscriber = onlyWhenReady(ports, withRetryLimit(createServices(ports), createIngest(ports)));

export const ingest = receivePushes(subscriber, ports.log);
http('ingest', ingest);
