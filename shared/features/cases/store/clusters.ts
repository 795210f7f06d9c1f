import type { EntityStore } from '../../../storage/entity-store';
import { readByStretch } from '../../../storage/read-once';
import { clusterIdOf, isVague, reasonOf, siteOf } from '../rules/clusters';
import { TRACES, type CaseColumns } from './columns';
import { positionsOf } from './name-list';
import { RunCases } from './run-cases';

/** Where each of the named cases threw, by the last of `runs` that has a trace of it. */
export async function readSites(
  entities: EntityStore,
  runs: readonly { cases: CaseColumns }[],
  names: readonly string[],
): Promise<string[]> {
  const sites = names.map((name) => siteOf(name));
  for (const { cases } of names.length > 0 ? runs : []) {
    const positions = await positionsOf(entities, cases.names, names);
    const held = [...names.keys()].filter((at) => positions[at]! >= 0).sort((a, b) => positions[a]! - positions[b]!);
    const details = await readByStretch(
      entities,
      held.map((at) => positions[at]!),
      (own, stretch) => new RunCases(own, cases).detailsAt(stretch, [TRACES]),
    );
    for (const [index, at] of held.entries()) {
      const { trace } = details[index]!;
      if (trace) sites[at] = siteOf(names[at]!, trace);
    }
  }
  return sites;
}

/** The ID of the cluster of each failure of `runs`. Traces are read only where a message is vague. */
export async function readClusters(
  entities: EntityStore,
  module: string,
  runs: readonly { cases: CaseColumns }[],
  failures: readonly { name: string; message?: string }[],
): Promise<string[]> {
  const reasons = failures.map(({ message }) => reasonOf(message));
  const vague = failures.filter((_, at) => isVague(reasons[at]!)).map(({ name }) => name);
  const sites = new Map((await readSites(entities, runs, vague)).map((site, at) => [vague[at], site]));
  return failures.map(({ name }, at) => clusterIdOf(module, { reason: reasons[at]!, site: sites.get(name) }));
}
