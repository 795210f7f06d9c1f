// Pub/Sub pushes here. IAM lets nobody else in.
import { http } from '@google-cloud/functions-framework';
import { inEachProject } from '../../shared/features/projects';
import { createIngest, onlyWhenReady, withRetryLimit } from '../../shared/features/uploads';
import { leaveTimeoutsToFrontEnd } from '../../shared/platform/google/front-end';
import { openGooglePorts } from '../../shared/platform/google/ports';
import { receivePushes } from '../../shared/platform/google/push';
import { withFormatCheck } from '../../shared/storage/format';
import { createServices } from '../../shared/storage/services';

leaveTimeoutsToFrontEnd();
const lab = withFormatCheck(openGooglePorts(process.env));

const subscriber = inEachProject(lab, (ports) =>
  onlyWhenReady(ports, withRetryLimit(createServices(ports), createIngest(ports))),
);

export const ingest = receivePushes(subscriber, lab.log);
http('ingest', ingest);
