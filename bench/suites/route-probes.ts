// A request for each route of the API. What a probe does before it gives its request is not timed.
import { randomUUID } from 'node:crypto';
import { outboxEntity } from '../../shared/features/notifications/store/outbox';
import * as access from '../../shared/model/api/access';
import { getActivity } from '../../shared/model/api/activity';
import * as breakages from '../../shared/model/api/breakages';
import { callApi } from '../../shared/model/api/client';
import * as changes from '../../shared/model/api/changes';
import * as compare from '../../shared/model/api/compare';
import * as coverage from '../../shared/model/api/coverage';
import * as devices from '../../shared/model/api/devices';
import { urlOf, type Endpoint, type RequestOf } from '../../shared/model/api/endpoint';
import * as evidence from '../../shared/model/api/evidence';
import * as favorites from '../../shared/model/api/favorites';
import { runGate } from '../../shared/model/api/gate';
import { getHealth } from '../../shared/model/api/health';
import * as history from '../../shared/model/api/history';
import { checkMail, runAlerts } from '../../shared/model/api/jobs';
import * as issues from '../../shared/model/api/known-issues';
import { getMetrics } from '../../shared/model/api/metrics';
import * as notifications from '../../shared/model/api/notifications';
import * as owners from '../../shared/model/api/owners';
import * as performance from '../../shared/model/api/performance';
import * as plans from '../../shared/model/api/plans';
import * as projects from '../../shared/model/api/projects';
import * as readiness from '../../shared/model/api/readiness';
import * as report from '../../shared/model/api/report';
import * as runs from '../../shared/model/api/runs';
import { search } from '../../shared/model/api/search';
import * as schedule from '../../shared/model/api/schedule';
import * as selfBuilt from '../../shared/model/api/self-built';
import * as tests from '../../shared/model/api/tests';
import * as triage from '../../shared/model/api/triage';
import * as uploads from '../../shared/model/api/uploads';
import * as webhooks from '../../shared/model/api/webhooks';
import { DEFAULT_SCHEDULE } from '../../shared/model/schedule';
import { hostReportBody, junitXml } from '../../testing/inputs';
import { buildOf } from '../../testing/inputs/cases';
import { encodeMessage } from '../../testing/inputs/protobuf';
import { openServices } from '../harness/in-process';
import { upload } from '../harness/server';
import type { Subject } from '../harness/subject';

/** `receiver` is a loopback address that takes any POST. */
export type Context = Subject & { receiver: string };

export interface Probe {
  endpoint: Endpoint;
  /** Tells several probes of one route apart. */
  note?: string;
  prepare(context: Context): Promise<{ path: string; body?: Buffer }>;
}

type Request<E extends Endpoint> = RequestOf<E> & { bytes?: Buffer };

function probe<E extends Endpoint>(
  endpoint: E,
  requestOf: (context: Context) => Request<E> | Promise<Request<E>> = () => ({}),
  note?: string,
): Probe {
  async function prepare(context: Context) {
    const request = await requestOf(context);
    return {
      path: urlOf(endpoint, request),
      body: request.bytes ?? (request.body && Buffer.from(JSON.stringify(request.body))),
    };
  }
  return { endpoint, note, prepare };
}

const ofRun = ({ params }: Context) => ({ params });
const ofMeasuredRun = ({ measured: { params } }: Context) => ({ params });
const ofCase = ({ params, breakage }: Context) => ({ params, query: { name: breakage.case } });
const ofFile = ({ measured: { params, path } }: Context) => ({ params, query: { path } });
const ofPoint = ({ measured: { params, point } }: Context) => ({ params: { ...params, point } });
const ofPlanRun = ({ run }: Context) => ({ params: { id: run.plan!.id } });
const ofBuild = ({ run: { product, build } }: Context) => ({ query: { product, build } });
const ofUpload = ({ run }: Context) => ({ params: { id: run.uploadIds[0]! } });
const ofBuilds = ({ builds }: Context) => ({ query: builds });

let builds = 0;
/** As large as the subject's run, and unlike any upload before it. */
const newRun = ({ run }: Context) => ({ cases: run.resultCount, module: 'Probe', ...buildOf(builds++) });
const newFile = (context: Context) => Buffer.concat([...junitXml(newRun(context))]);
const NEW_RUN = { module: 'Probe', type: 'local' } as const;

const GRANT = { who: 'group:probe', role: 'viewer' } as const;
const newProject = ({ server }: Context) => callApi(server, projects.createProject, { body: { name: randomUUID() } });
const newToken = ({ server }: Context) =>
  callApi(server, access.createToken, { body: { name: 'probe', role: 'viewer' } });
const issueOf = ({ params, breakage }: Context) => ({
  module: params.module,
  case: issues.literalPattern(breakage.case),
});
const newIssue = (context: Context) => callApi(context.server, issues.createKnownIssue, { body: issueOf(context) });
const webhookOf = ({ receiver }: Context) => ({ type: 'slack', name: 'probe', url: receiver, enabled: false }) as const;
const newWebhook = (context: Context) => callApi(context.server, webhooks.createWebhook, { body: webhookOf(context) });

/** Two builds of 1,400 projects, of which a tenth changed. */
async function ofManifests({ server }: Context) {
  for (const build of ['1', '2']) {
    const revisionOf = (at: number) => (at % 10 ? '0' : build).repeat(40);
    const projects = Array.from({ length: 1400 }, (_, at) => `<project name="p${at}" revision="${revisionOf(at)}"/>`);
    await upload(server, Buffer.from(`<manifest>${projects.join('')}</manifest>`), { build });
  }
  return { query: { base: 'build:1', head: 'build:2' } };
}

/** Does what the client's PUT to the bucket does on Google Cloud. */
async function newTicket(context: Context): Promise<string> {
  const [services, ticket] = [openServices(context.server.data), randomUUID()];
  await services.objects.put(`uploads/direct-${ticket}`, newFile(context));
  services.close();
  return ticket;
}

/** A message that a webhook has been sent. */
async function newMessage(context: Context): Promise<string> {
  const [{ id: address }, id] = [await newWebhook(context), randomUUID()];
  await callApi(context.server, webhooks.updateWebhook, {
    params: { id: address },
    body: { enabled: true, modules: ['None'] },
  });
  const names = { id, channel: 'slack', address, recipient: 'probe', subject: 'probe', payload: { text: 'probe' } };
  const times = { createdAt: new Date().toISOString(), dueAt: Date.now() + 3600_000 };
  const services = openServices(context.server.data);
  await services.entities.put([outboxEntity({ type: 'message', status: 'sent', attempts: 1, ...names, ...times })]);
  services.close();
  return id;
}

const FAILURE_WITH_LOG = `<testsuite timestamp="2026-03-01T00:00:00"><testcase name="t"><failure/>
<system-out>${'03-01 10:00:00.000 1 1 I Probe: a line of its log\n'.repeat(1000)}</system-out></testcase></testsuite>`;

async function ofLoggedFailure({ server }: Context) {
  const { runs } = await upload(server, Buffer.from(FAILURE_WITH_LOG), { ...NEW_RUN, build: 'logged' });
  return { params: runs![0]!, query: { name: 't' } };
}

async function ofLog(context: Context) {
  const { params, query } = await ofLoggedFailure(context);
  const { logs } = await callApi(context.server, evidence.getEvidence, { params, query });
  return { params, query: { ...query, file: logs[0]!.url.split('file=')[1] } };
}

/** The lab was filled faster than its jobs ran, and each job reviews only so many builds. */
async function withNothingPending({ server }: Context) {
  while (Object.values(await callApi(server, runAlerts)).some(Boolean));
  return {};
}

/** Reads come first, so that they see the lab as it was filled. */
export const PROBES: Probe[] = [
  probe(getHealth),
  probe({ ...getHealth, path: '/api/v1/openapi.json' }),
  probe(getMetrics),
  probe(getActivity),
  probe(access.getSession),
  probe(tests.listTests),
  probe(tests.listProducts),
  probe(
    tests.listTests,
    async ({ server }) => ({ query: (await callApi(server, tests.listProducts)).items[0] }),
    'of one product',
  ),
  probe(tests.getTest, ofRun),
  probe(tests.listVariants, ofRun),
  probe(readiness.listVerdicts, () => ({ query: { limit: 30 } })),
  probe(readiness.getReadiness, ofBuild),
  probe(readiness.listBuildFailures, ofBuild),
  probe(readiness.listPlanRunFailures, ofPlanRun),
  probe(readiness.getSubplan, ofPlanRun),
  probe(readiness.getRequirements),
  probe(readiness.putRequirements, () => ({ body: { rules: [] } })),
  probe(runs.listRuns, ofRun),
  probe(runs.listRuns, ({ params }) => ({ params, query: { failCount: '>1000000' } }), 'by a count that none has'),
  probe(runs.getRun, ofRun),
  probe(runs.listCases, ofRun),
  probe(runs.listCases, ({ params }) => ({ params, query: { verdict: 'failed' as const } }), 'failed'),
  probe(runs.listCases, ({ params }) => ({ params, query: { search: 'nowhere' } }), 'a search that finds nothing'),
  probe(runs.getCase, ofCase),
  probe(history.getGrid, ofRun),
  probe(history.getGrid, ({ params }) => ({ params, query: { search: 'sensor 7' } }), 'a search'),
  probe(history.listCaseHistory, ofCase),
  probe(
    history.listCaseHistory,
    (context) => ({ ...ofRun(context), query: { ...ofCase(context).query, transitions: true } }),
    'transitions',
  ),
  probe(history.getFilterValues, ({ params: { module } }) => ({ query: { module } })),
  probe(history.getFilterValues, undefined, 'of plan runs'),
  probe(breakages.listBreakages, ofRun),
  probe(breakages.listCaseStates, ofCase),
  probe(breakages.listFlakyCases),
  probe(breakages.listClusters),
  probe(breakages.listClusterModules, ({ breakage }) => ({ params: { id: breakage.cluster } })),
  probe(triage.listQueue),
  probe(triage.getIssueDraft, ({ breakage }) => ({ params: { id: breakage.cluster } })),
  probe(triage.getBug, ({ breakage }) => ({ params: { id: breakage.cluster } })),
  probe(triage.previewKnownIssue, (context) => ({ body: issueOf(context) })),
  probe(triage.listIssueCounts),
  probe(triage.getTracker),
  probe(owners.getOwners),
  probe(notifications.listNotifications),
  probe(notifications.listNotificationParts, async ({ server }) => ({
    params: (await callApi(server, notifications.listNotifications, { query: { kind: 'cases' } })).items[0]!,
  })),
  probe(report.getReport),
  probe(report.getTrends),
  probe(report.getReportSubscription),
  probe(schedule.getSchedule),
  probe(compare.listBuilds),
  probe(search, () => ({ query: { q: 'buffer' } })),
  probe(compare.compare, ofBuilds),
  probe(compare.listChangedCases, ofBuilds),
  probe(compare.listPerformanceDifferences, ({ builds, measured }) => ({
    query: { ...builds, target: measured.run.target },
  })),
  probe(runGate, ({ run }) => ({ query: { head: `upload:${run.uploadIds[0]}` } })),
  probe(plans.listPlans),
  probe(plans.listPlanRuns),
  probe(plans.getPlanRun, ofPlanRun),
  probe(plans.listPlanModules, ofPlanRun),
  probe(plans.getPlanBuild, ({ run: { plan, product, build } }) => ({ query: { plan: plan!.name, product, build } })),
  probe(plans.listGreenBuilds),
  probe(performance.listMeasuredTests),
  probe(performance.listSeries, ofMeasuredRun),
  probe(performance.getSeries, ({ measured }) => ({ params: { ...measured.params, id: measured.series } })),
  probe(performance.listPoints, ofMeasuredRun),
  probe(performance.getPoint, ofPoint),
  probe(performance.getPointValues, ofPoint),
  probe(coverage.listCoverageTrends, ofMeasuredRun),
  probe(coverage.listCoverage, ofMeasuredRun),
  probe(coverage.getCoverageFile, ofFile),
  probe(coverage.getCoverageSource, ofFile, 'with no source set'),
  probe(coverage.compareCoverage, ({ measured: { params, base } }) => ({ params, query: { base: base.id } })),
  probe(coverage.exportLcov, ofMeasuredRun),
  probe(coverage.getRunHalCoverage, ofMeasuredRun),
  probe(coverage.getPlanHalCoverage, ({ measured }) => ({ params: { id: measured.planRunId } })),
  probe(coverage.getExclusions, ofMeasuredRun),
  probe(uploads.listUploads),
  probe(uploads.getUpload, ofUpload),
  probe(uploads.downloadUpload, ofUpload),

  probe(runAlerts, withNothingPending, 'with nothing pending'),
  probe(checkMail, () => ({ body: {} })),
  probe(schedule.putSchedule, () => ({ body: DEFAULT_SCHEDULE })),
  probe(report.putReportSubscription, () => ({ body: {} })),
  probe(report.deleteReportSubscription),
  probe(coverage.setExclusions, ({ measured: { params } }) => ({
    params,
    body: { patterns: [`file${builds++}.cpp`] },
  })),
  probe(access.createToken, () => ({ body: { name: 'probe' } })),
  probe(access.listTokens),
  probe(access.revokeToken, async (context) => ({ params: await newToken(context) })),
  probe(access.signIn, async (context) => ({ body: { token: (await newToken(context)).token } })),
  probe(access.signOut),
  probe(access.putGrant, () => ({ body: GRANT })),
  probe(access.listGrants),
  probe(
    access.deleteGrant,
    async ({ server }) => (await callApi(server, access.putGrant, { body: GRANT }), { params: GRANT }),
  ),
  probe(access.listPeople),
  probe(access.endAccess, () => ({ params: { email: 'left@example.com' } })),
  probe(projects.createProject, () => ({ body: { name: randomUUID() } })),
  probe(projects.listProjects),
  probe(projects.getProjectSettings),
  {
    endpoint: projects.putProjectSettings,
    prepare: async (context) => ({
      path: (await newProject(context)).path + projects.putProjectSettings.path,
      body: Buffer.from('{}'),
    }),
  },
  probe(projects.deleteProject, async (context) => {
    const { name } = await newProject(context);
    return { params: { name }, query: { confirm: name } };
  }),
  probe(favorites.putFavorite, ({ params }) => ({ params, body: {} })),
  probe(favorites.listFavorites),
  probe(selfBuilt.getSelfBuilt),
  probe(selfBuilt.putSelfBuilt, () => ({ body: { counted: false } })),
  probe(favorites.listSubscribers, ofRun),
  probe(notifications.muteSubscriber, () => ({ params: { email: 'bench@example.com' } })),
  probe(favorites.deleteFavorite, ofRun),
  probe(issues.createKnownIssue, (context) => ({ body: issueOf(context) })),
  probe(issues.listKnownIssues),
  probe(issues.getKnownIssue, async (context) => ({ params: await newIssue(context) })),
  probe(issues.putKnownIssue, async (context) => ({ params: await newIssue(context), body: issueOf(context) })),
  probe(issues.editKnownIssue, async (context) => ({ params: await newIssue(context), body: { note: randomUUID() } })),
  probe(issues.reopenKnownIssue, async (context) => ({ params: await newIssue(context) })),
  probe(owners.putOwners, () => ({ body: { rules: [{ module: '*', owner: 'probe' }] } })),
  probe(owners.putOwnerAddresses, () => ({ params: { name: 'probe' }, body: { addresses: [] } })),
  probe(owners.assignClusters, ({ breakage }) => ({ body: { clusters: [breakage.cluster], owner: 'probe' } })),
  probe(triage.putTracker, ({ receiver }) => ({ body: { type: 'github' as const, url: receiver } })),
  probe(triage.deleteTracker),
  probe(issues.deleteKnownIssue, async (context) => ({ params: await newIssue(context) })),
  probe(webhooks.createWebhook, (context) => ({ body: webhookOf(context) })),
  probe(webhooks.listWebhooks),
  probe(webhooks.updateWebhook, async (context) => ({ params: await newWebhook(context), body: { name: 'renamed' } })),
  probe(webhooks.testWebhook, async (context) => ({ params: await newWebhook(context) })),
  probe(webhooks.deleteWebhook, async (context) => ({ params: await newWebhook(context) })),
  probe(notifications.listDeliveries),
  probe(notifications.resendDelivery, async (context) => ({ params: { id: await newMessage(context) } })),
  probe(devices.listDevices),
  probe(devices.listHosts),
  probe(devices.listDeviceFaults),
  probe(changes.listChanges, ofManifests),
  probe(changes.getCommits, async (context) => ({ query: { ...(await ofManifests(context)).query, path: 'p0' } })),
  probe(changes.getRange, ({ builds: { base, head }, params, breakage }) => ({
    query: { base, head, module: params.module, run: params.id, name: breakage.case },
  })),
  probe(evidence.getEvidence, ofLoggedFailure),
  probe(evidence.listLogLines, ofLoggedFailure),
  probe(evidence.downloadEvidence, ofLog),
  probe(uploads.postUpload, (context) => ({ query: NEW_RUN, bytes: newFile(context) })),
  probe(uploads.postHostReport, (context) => ({
    bytes: Buffer.from(hostReportBody({ ...newRun(context), token: '' })),
  })),
  probe(uploads.postSuiteResult, () => ({
    bytes: Buffer.from(encodeMessage({ 11: 'main', 12: 'heron', 13: `${builds++}` }).toString('base64')),
  })),
  probe(uploads.beginDirectUpload, () => ({ body: { bytes: 1e9 } })),
  probe(uploads.finishDirectUpload, async (context) => ({
    params: { ticket: await newTicket(context) },
    query: NEW_RUN,
  })),
  probe(uploads.reingestUpload, ofUpload),
  probe(uploads.deleteUpload, async (context) => ({ params: await upload(context.server, newFile(context), NEW_RUN) })),
];
