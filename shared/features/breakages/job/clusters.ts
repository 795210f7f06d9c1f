import type { ModuleCluster } from '../rules/module-state';
import { mergeClusters } from '../rules/module-summary';
import type { Current } from './breakage-list';

const CLUSTERS_KEPT = 200;
/** Bounds the memory that failures with no reason in common can take. A cluster first seen after so many is not counted. */
const MAX_COUNTED = 20_000;

/** Counts one variant's breakages by cluster. */
export class ClusterCounter {
  private readonly byId = new Map<string, ModuleCluster>();

  constructor(private readonly module: string) {}

  add({ name, message, record, reason, site }: Current, id: string, isKnown: boolean): void {
    const { runId, labFault } = record.streak!;
    let cluster = this.byId.get(id);
    if (!cluster) {
      if (this.byId.size === MAX_COUNTED) return;
      const example = { module: this.module, case: name, runId, message };
      cluster = { id, reason, site, labFault, count: 0, knownCount: 0, example };
      this.byId.set(id, cluster);
    }
    cluster.count++;
    if (isKnown) cluster.knownCount++;
    cluster.labFault &&= labFault;
  }

  largest(): ModuleCluster[] {
    return mergeClusters(this.byId.values())
      .slice(0, CLUSTERS_KEPT)
      .map(({ cluster }) => cluster);
  }
}
