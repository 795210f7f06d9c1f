import { digestOf } from '../../../storage/keys';
import { isVague, maskReason } from '../../cases';
import type { ModuleCluster } from '../rules/module-state';
import { mergeClusters } from '../rules/module-summary';
import type { Current } from './breakage-list';

const CLUSTERS_KEPT = 200;
/** Bounds the memory that failures with no reason in common can take. A reason first seen after so many is not counted. */
const MAX_COUNTED = 20_000;
const ID_LENGTH = 16;

/** Groups one variant's breakages by their masked reasons. A vague reason joins no breakages of different modules. */
export class ClusterCounter {
  private readonly byReason = new Map<string, ModuleCluster>();

  constructor(private readonly module: string) {}

  /** Answers with the ID of the breakage's cluster. */
  add({ name, message, record }: Current, isKnown: boolean): string {
    const reason = maskReason(message);
    const { runId, labFault } = record.streak!;
    let cluster = this.byReason.get(reason);
    if (!cluster) {
      const id = (isVague(reason) ? digestOf(reason, this.module) : digestOf(reason)).slice(0, ID_LENGTH);
      if (this.byReason.size === MAX_COUNTED) return id;
      const example = { module: this.module, case: name, runId, message };
      cluster = { id, reason, labFault, count: 0, knownCount: 0, example };
      this.byReason.set(reason, cluster);
    }
    cluster.count++;
    if (isKnown) cluster.knownCount++;
    cluster.labFault &&= labFault;
    return cluster.id;
  }

  largest(): ModuleCluster[] {
    return mergeClusters(this.byReason.values())
      .slice(0, CLUSTERS_KEPT)
      .map(({ cluster }) => cluster);
  }
}
