// Gives each project ports of its own. The features work on whichever they are given, and cannot tell them apart.
import { NotFound } from '../../model/errors';
import { DEFAULT_PROJECT, ProjectName } from '../../model/projects';
import type { Entities } from '../../platform/entities';
import type { Objects } from '../../platform/objects';
import type { Ports } from '../../platform/ports';
import type { Subscriber, UploadMessage } from '../../platform/topic';
import { withFormatCheck } from '../../storage/format';
import { createServices, type Services } from '../../storage/services';
import { settingsOfProject } from './rules/settings';
import { getProject, getProjectById, type StoredProject } from './store';
import { wakingOnWrites } from './waking';

export function portsOfProject(lab: Ports, project: StoredProject): Ports {
  const { name, id } = project;
  const { entities, objects } = lab.spaces!.open(id);
  const ports: Ports = {
    entities: wakingOnWrites(lab, project, entities),
    objects,
    topic: { publish: (message) => lab.topic.publish({ ...message, project: id }) },
    log: lab.log.child({ project: name }),
    now: lab.now,
    settings: settingsOfProject(lab.settings, name, project.settings),
    project: { name, id, lab },
  };
  // Where the lab is served during a migration, so is the project, which has a format of its own.
  return lab.requireReady ? withFormatCheck(ports) : ports;
}

/** Makes something once for each project, and anew when the project's settings have changed. */
export function oncePerProject<Made>(lab: Ports, make: (ports: Ports) => Made): (project: StoredProject) => Made {
  const known = new Map<string, { from: string; made: Made }>();
  return (project) => {
    const from = JSON.stringify([project.id, project.settings]);
    if (known.get(project.name)?.from !== from)
      known.set(project.name, { from, made: make(portsOfProject(lab, project)) });
    return known.get(project.name)!.made;
  };
}

/** Finds the services for the name in a request's address. */
export function servicesByName(lab: Services, retryMs: number): (name?: string) => Promise<Services> {
  const servicesOf = oncePerProject(lab, (ports) => createServices(ports, retryMs));
  return async (name = DEFAULT_PROJECT) => {
    if (name === DEFAULT_PROJECT) return lab;
    const project = ProjectName.safeParse(name).success ? await getProject(lab.entities, name) : undefined;
    return project ? servicesOf(project) : createServices(missingProject(lab, name));
  };
}

/**
 * A project that does not exist is one in which nobody has a role. So whoever is kept out of it gets the same answers,
 * from the same code, as whoever is kept out of one that exists.
 */
function missingProject(lab: Ports, name: string): Ports {
  const refuse = (): never => {
    throw new NotFound('project', name);
  };
  const none = async () => [];
  const reads = {
    get: async (keys) => keys.map(() => undefined),
    query: none,
    queryKeys: none,
    querySorted: none,
    kinds: none,
  } satisfies Partial<Entities>;
  const objects: Objects = { put: refuse, read: refuse, stat: refuse, delete: refuse, list: refuse };
  return {
    entities: { ...reads, put: refuse, insert: refuse, delete: refuse, transact: refuse },
    objects,
    topic: { publish: refuse },
    log: lab.log,
    now: lab.now,
    settings: settingsOfProject(lab.settings, name, { mailTo: [] }),
    project: { name, id: '', lab },
  };
}

/** One subscriber for the lab's topic, which hands each message to that of its project. A deleted project's are dropped. */
export function inEachProject(ports: Ports, subscriberOf: (ports: Ports) => Subscriber): Subscriber {
  const lab = createServices(ports);
  const [own, ofProject] = [subscriberOf(ports), oncePerProject(lab, subscriberOf)];
  async function find({ project: id }: UploadMessage): Promise<Subscriber | undefined> {
    if (id === undefined) return own;
    const project = await getProjectById(lab.entities, id);
    return project && ofProject(project);
  }
  return {
    deliver: async (message, ...rest) => (await find(message))?.deliver(message, ...rest),
    deadLetter: async (message) => (await find(message))?.deadLetter(message),
  };
}
