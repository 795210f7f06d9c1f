import { InvalidUpload } from '../../../model/errors';
import type { Run } from '../../../model/run';
import type { PinnedProject } from '../../../model/sources';
import type { UploadParameters } from '../../../model/upload';
import type { BlockWriter } from '../../../storage/blocks';
import { addProjects, type UploadSources } from '../store/sources';

/** What an upload's manifest, or else its commit, says of its build. */
export function sourcesOf(
  blocks: BlockWriter,
  { commit, ...parameters }: UploadParameters,
  manifests: readonly PinnedProject[][],
  runs: readonly Run[],
  warn: (message: string) => void,
): UploadSources | undefined {
  if (manifests.length === 0 && !commit) return undefined;
  const builds = new Set(runs.map(({ build }) => build));
  const build = parameters.build || (builds.size === 1 && runs[0]!.build);
  if (!build || manifests.length > 1) {
    const cause = build ? 'Send one manifest an upload.' : 'Name its build with the parameter "build" (--build).';
    if (runs.length === 0) throw new InvalidUpload(`A manifest belongs to one build. ${cause}`);
    return void warn(`The manifest or commit was left out. ${cause}`);
  }
  const projects = manifests[0] ?? [{ path: '.', name: '', revision: commit!.toLowerCase() }];
  return {
    build,
    projectCount: projects.length,
    isManifest: manifests.length > 0,
    block: addProjects(blocks, projects),
  };
}
