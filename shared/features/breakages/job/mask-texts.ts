import { isDeepStrictEqual } from 'node:util';
import { maskPrivate } from '../../../model/masking';
import type { EntityReader } from '../../../platform/entities';
import { withOwnCache } from '../../../storage/entity-store';
import { swapVersion } from '../../../storage/versioned';
import { forEachModule, getTest, type StoredTest, testEntity } from '../../runs';
import type { BuildState, VariantState } from '../rules/module-state';
import { summarizeModule } from '../rules/module-summary';
import { addPage, addState, readPage, readState } from '../store/module-state';

function maskedBuild(build: BuildState): BuildState {
  return build.fault ? { ...build, fault: { ...build.fault, reason: maskPrivate(build.fault.reason) } } : build;
}

/** Format 1 copied failure text unmasked, and a copy outlives its run. `clusterBySite` makes the clusters anew from these. */
export const maskBreakages = forEachModule('mask the messages of breakages', (services, module) => {
  const { entities } = services;
  const readTest = async (reader: EntityReader) => (await getTest(reader, module))!;
  return swapVersion<StoredTest>(services, readTest, async (test, blocks) => {
    const before = await readState(entities, test);
    const variants: VariantState[] = [];
    for (const variant of before.variants) {
      const pages: VariantState['pages'] = [];
      for (const page of variant.pages) {
        const entries = await readPage(withOwnCache(entities), page.id);
        const masked = entries.map((entry) => ({ ...entry, message: entry.message && maskPrivate(entry.message) }));
        const isSame = masked.every(({ message }, at) => message === entries[at]!.message);
        pages.push(isSame ? page : { ...page, id: addPage(blocks, masked) });
        await blocks.drain();
      }
      const { builds, checkpoint } = variant;
      variants.push({
        ...variant,
        pages,
        builds: builds.map(maskedBuild),
        ...(checkpoint && { checkpoint: maskedBuild(checkpoint) }),
      });
    }
    if (isDeepStrictEqual(variants, before.variants)) return undefined;
    const after = { ...before, variants };
    const changed = { ...test, ...(await addState(blocks, after)), version: test.version + 1 };
    return (transaction) => transaction.put([testEntity(module, changed, summarizeModule(after))]);
  });
});
