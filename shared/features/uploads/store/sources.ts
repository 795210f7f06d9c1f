// The sources of a build lie on the upload that brought them, and so go when it does.
import type { PinnedProject } from '../../../model/sources';
import { readBlocks, type BlockDecoder, type BlockWriter } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { jsonSection, parseSection } from '../../../storage/sections';

export interface UploadSources {
  build: string;
  projectCount: number;
  /** Otherwise it is a lone commit. */
  isManifest: boolean;
  block: string;
}

const PROJECTS: BlockDecoder<PinnedProject[]> = {
  kind: 'Block',
  name: 'pinned-projects',
  sections: [0],
  decode: ([json]) => parseSection(json!),
};

export function addProjects(blocks: BlockWriter, projects: readonly PinnedProject[]): string {
  return blocks.add('Block', [jsonSection(projects)]);
}

export async function readProjects(entities: EntityStore, { block }: UploadSources): Promise<PinnedProject[]> {
  return (await readBlocks(entities, PROJECTS, [block]))[0]!;
}
