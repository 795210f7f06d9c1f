// Scheduler posts here, and so do the two addresses for an administrator. IAM lets nobody else in.
import { http, type HttpFunction } from '@google-cloud/functions-framework';
import { tryMail } from '../../shared/features/notifications';
import { checkMail } from '../../shared/model/api/jobs';
import { ProjectName } from '../../shared/model/projects';
import { leaveTimeoutsToFrontEnd } from '../../shared/platform/google/front-end';
import { openGooglePorts } from '../../shared/platform/google/ports';
import { withFormatCheck } from '../../shared/storage/format';
import { createServices } from '../../shared/storage/services';
import { createAlertJob } from '.';

/** Leaves five of the function's thirty minutes to finish what has been begun. */
const JOB_MS = 25 * 60_000;

leaveTimeoutsToFrontEnd();
const ports = withFormatCheck(openGooglePorts(process.env));
const runJob = createAlertJob(ports);

export const alert: HttpFunction = async (request, response) => {
  if (request.method !== 'POST') return void response.set('Allow', 'POST').sendStatus(405);
  try {
    if (request.path === checkMail.path)
      response.json(await tryMail(createServices(ports), checkMail.body.parse(request.body).to));
    else response.json(await runJob(ports.now() + JOB_MS, ProjectName.safeParse(request.body?.project).data));
  } catch (err) {
    ports.log.error({ err }, 'alert job failed');
    response.sendStatus(500);
  }
};
http('alert', alert);
