import type { KnownIssueDraft } from '../../model/api/known-issues';
import type { IssuePreview } from '../../model/api/triage';
import { variantOf } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import { listBriefs, scanBreakages } from '../breakages';
import { issuesByModule } from '../issues';
import { getTest } from '../runs';

const ITEMS_SHOWN = 20;

/** It matches as the alert job will, against the breakages as of the last job. */
export async function previewIssue(entities: EntityStore, draft: KnownIssueDraft): Promise<IssuePreview> {
  const issues = [{ ...draft, id: 'draft', author: '', createdAt: '' }];
  const issuesOf = issuesByModule(issues);
  const preview: IssuePreview = { count: 0, cases: 0, moduleCount: 0, clusterCount: 0, items: [] };
  const clusters = new Set<string>();
  for (const { module, causes } of await listBriefs(entities)) {
    if (issuesOf(module).length === 0 || (draft.cluster && causes && !causes[draft.cluster])) continue;
    const names = new Set<string>();
    for await (const { variant, breakages } of scanBreakages(
      entities,
      module,
      await getTest(entities, module),
      issues,
    )) {
      for (const { name, message, cluster } of breakages.filter(({ issueIds }) => issueIds)) {
        if (preview.count++ < ITEMS_SHOWN) preview.items.push({ module, case: name, ...variantOf(variant), message });
        names.add(name);
        clusters.add(cluster);
      }
    }
    preview.cases += names.size;
    if (names.size > 0) preview.moduleCount++;
  }
  return { ...preview, clusterCount: clusters.size };
}
