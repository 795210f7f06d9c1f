// What `repo manifest -r` writes: the commit of each Git project of a build.
import { InvalidUpload } from '../model/errors';
import type { PinnedProject } from '../model/sources';
import { quote } from '../model/wording';
import type { Format, TextFile } from './format';
import { invalidFile } from './refusal';
import { readXml, type Attributes } from './syntax/xml';

/** Android has about 1,400. */
const MAX_PROJECTS = 20_000;
const MAX_NAME_LENGTH = 1000;
/** A shorter one could be the name of a branch. */
const FULL_COMMIT_ID = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/i;
const ADVICE = 'Write a pinned manifest with "repo manifest -r".';

export const repoManifest: Format = {
  name: 'repo manifest',
  // An app's manifest and a VINTF manifest have the same root.
  recognizes: ({ root, text }) => root === 'manifest' && /<(remote|default|project)\s/.test(text),
  async read(file, { sink }) {
    try {
      sink.addManifest(await readProjects(file));
    } catch (error) {
      if (!(error instanceof InvalidUpload) || !file.place) throw error;
      // The results beside it in an archive are sound without it.
      sink.warn(`A manifest was left out. ${error.message}`);
    }
  },
};

async function readProjects(file: TextFile): Promise<PinnedProject[]> {
  const remotes = new Map<string | undefined, Attributes>();
  const found: (Omit<PinnedProject, 'revision'> & { revision?: string; remote?: string })[] = [];
  const parents: { path: string; name: string }[] = [];
  let defaults: Attributes = {};
  await readXml(file, {
    open(element, attributes) {
      if (['include', 'remove-project', 'extend-project'].includes(element))
        throw new InvalidUpload(`The element ${quote(element)} leaves the projects open. ${ADVICE}`);
      if (element === 'remote') remotes.set(attributes.name, { ...attributes });
      if (element === 'default') defaults = { ...attributes };
      if (element !== 'project') return false;
      const { name = '', path = name, revision, remote } = attributes;
      const below = (parent: string | undefined, own: string) => (parent ? `${parent}/${own}` : own).replace(/\/$/, '');
      const project = { path: below(parents.at(-1)?.path, path), name: below(parents.at(-1)?.name, name) };
      if (!name || project.path.length > MAX_NAME_LENGTH || project.name.length > MAX_NAME_LENGTH)
        throw new InvalidUpload('A project needs a name and a path of at most 1,000 characters.');
      if (found.push({ ...project, revision, remote }) > MAX_PROJECTS)
        throw new InvalidUpload('The manifest has more than the limit of 20,000 projects.');
      parents.push(project);
      return false;
    },
    close: (element) => void (element === 'project' && parents.pop()),
  });
  if (found.length === 0) throw invalidFile(file.name, `The manifest lists no projects. ${ADVICE}`);
  const paths = new Set<string>();
  return found.map(({ path, name, ...project }) => {
    const remote = remotes.get(project.remote ?? defaults.remote);
    const revision = project.revision ?? remote?.revision ?? defaults.revision ?? '';
    if (!FULL_COMMIT_ID.test(revision))
      throw invalidFile(file.name, `The project ${quote(path)} is not pinned to a commit. ${ADVICE}`);
    if (paths.size === paths.add(path).size) throw invalidFile(file.name, `Two projects have the path ${quote(path)}.`);
    return { path, name, revision: revision.toLowerCase(), fetch: remote?.fetch?.slice(0, MAX_NAME_LENGTH) };
  });
}
