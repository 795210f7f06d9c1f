import pMap from 'p-map';
import { roleUnder } from '../../auth/roles';
import { getPerson, getRoles, type Account } from '../../auth/store';
import type { Project } from '../../model/api/projects';
import type { Caller } from '../../model/caller';
import { basePathOf, DEFAULT_PROJECT } from '../../model/projects';
import { labOf, type Ports } from '../../platform/ports';
import { createServices, REQUEST_RETRY_MS } from '../../storage/services';
import { portsOfProject } from './ports';
import { allProjects } from './store';

const READS_AT_ONCE = 16;

export function describe(name: string): Project {
  return { name, path: basePathOf(name) };
}

export function runsLab(caller: Caller, { project }: Ports): boolean {
  return project ? caller.runsLab === true : caller.role === 'administrator';
}

/** A token opens its own project alone, whatever address it holds: any project's administrator can make one. */
export async function projectsOfCaller(ports: Ports, caller: Caller): Promise<Project[]> {
  const lab = labOf(ports);
  if (runsLab(caller, ports))
    return [DEFAULT_PROJECT, ...(await allProjects(lab.entities)).map(({ name }) => name)].map(describe);
  const person = caller.email && !caller.tokenId ? await getPerson(lab.entities, caller.email) : undefined;
  return person ? projectsOfAccount(lab, person) : [describe(ports.project?.name ?? DEFAULT_PROJECT)];
}

export async function projectsOfAccount(lab: Ports, account: Account): Promise<Project[]> {
  // Only the roles are read, which have one shape in every format, so a project that is being imported fails no list.
  const others = (await allProjects(lab.entities)).map((project) => ({
    ...portsOfProject(lab, project),
    ...lab.spaces!.open(project.id),
  }));
  const mayOpen = async (ports: Ports) =>
    roleUnder(await getRoles(createServices(ports, REQUEST_RETRY_MS).entities), ports, account);
  const all = [lab, ...others];
  const roles = await pMap(all, mayOpen, { concurrency: READS_AT_ONCE });
  return all.filter((_, at) => roles[at]).map(({ project }) => describe(project?.name ?? DEFAULT_PROJECT));
}
