import { pickFields } from '../../model/api/pick';
import { DeviceFault, type FaultFilter, type LabDevice, type LabHost } from '../../model/api/devices';
import { compareText } from '../../model/lists';
import { isoTimeOf } from '../../model/upload';
import type { EntityStore } from '../../storage/entity-store';
import { countCases, findingsBySuspect, type Finding } from './rules/review';
import { useByHost, useBySerial, type Use } from './rules/use';
import { recentSessions, reviewsWithSuspects } from './store';

async function readSuspects(entities: EntityStore) {
  return (await reviewsWithSuspects(entities)).flatMap(({ product, cells, suspects }) => {
    const serials = suspects.map(({ serial }) => serial);
    const findings = findingsBySuspect(cells, serials);
    return suspects.map(({ serial, sinceMs }) => ({ serial, product, sinceMs, findings: findings.get(serial)! }));
  });
}

function faultOf(finding: Finding, name: string): DeviceFault {
  return pickFields(DeviceFault, { ...finding, ...finding.variant, case: name, runId: finding.runIds.at(-1)! });
}

export async function listSuspects(entities: EntityStore) {
  return (await readSuspects(entities)).map(({ serial, product, sinceMs, findings }) => ({
    serial,
    product,
    since: new Date(sinceMs).toISOString(),
    caseCount: countCases(findings),
    example: faultOf(findings[0]!, findings[0]!.cases[0]!),
  }));
}

/** The strongest of each device first. */
export async function listFaults(entities: EntityStore, { serial, module, name, run }: FaultFilter) {
  const findings = (await readSuspects(entities)).flatMap((suspect) => suspect.findings);
  return findings
    .filter((each) => (serial ?? each.serial) === each.serial && (module ?? each.module) === each.module)
    .filter(({ runIds }) => run === undefined || runIds.includes(run))
    .flatMap((finding) => finding.cases.flatMap((each) => ((name ?? each) === each ? faultOf(finding, each) : [])));
}

function describeUse({ runs, hours, lostCount, last }: Use) {
  return { runs, hours, lostCount, lastUsedAt: isoTimeOf(last.startedAt), lastPlanRunId: last.planRunId };
}

/** The suspect ones first, and then by serial. */
export async function usedDevices(entities: EntityStore): Promise<LabDevice[]> {
  const [sessions, suspects] = await Promise.all([recentSessions(entities), listSuspects(entities)]);
  return useBySerial(sessions)
    .map(({ serial, ...use }) => {
      const { since, caseCount, example } = suspects.find((each) => each.serial === serial) ?? {};
      const { product, host } = use.last;
      return { serial, product, host, ...describeUse(use), suspect: Boolean(since), since, caseCount, example };
    })
    .sort((left, right) => Number(right.suspect) - Number(left.suspect) || compareText(left.serial, right.serial));
}

export async function usedHosts(entities: EntityStore): Promise<LabHost[]> {
  return useByHost(await recentSessions(entities))
    .map(({ host, deviceCount, ...use }) => ({ host, deviceCount, ...describeUse(use) }))
    .sort((left, right) => compareText(left.host, right.host));
}
