import { tryMail } from '../../shared/features/notifications';
import { alwaysOpen, route, type Route } from '../../shared/http/route';
import type { BodyOf, ResponseOf } from '../../shared/model/api/endpoint';
import { checkMail, runAlerts, type JobOutcome } from '../../shared/model/api/jobs';

/** The entry point says where the job runs: in a worker process, or in another function. */
export interface JobRunner {
  /** Without a project, for all. */
  runJob(project?: string): Promise<JobOutcome>;
  /** Given where only the job's function may read the mail server's password. */
  checkMailThere?(body: BodyOf<typeof checkMail>): Promise<ResponseOf<typeof checkMail>>;
}

export function jobRoutes(runJob: JobRunner['runJob'], checkMailThere: JobRunner['checkMailThere']): Route[] {
  return [
    alwaysOpen(route(runAlerts, (_call, { project }) => runJob(project?.name))),
    route(checkMail, ({ body }, services) => checkMailThere?.(body) ?? tryMail(services, body.to)),
  ];
}
