import type { Run } from '../../../model/run';
import { runCommand, shellWord } from '../../../model/tradefed-commands';
import { orderingOf, sortBuilds, type BuildPlace } from '../../runs/rules';

/** Oldest first. A build whose ID has another form than those of the two ends is of some other line. */
export function buildsInside(known: readonly BuildPlace[], base: string, head: string): string[] {
  const ends = known.filter(({ build }) => build === base || build === head);
  const isVersioned = (places: BuildPlace[]) => orderingOf(places).by === 'version';
  const ofLine = isVersioned(ends) ? known.filter((place) => isVersioned([...ends, place])) : known;
  const builds = [...new Set(sortBuilds(ofLine).map(({ build }) => build))];
  return builds.includes(base) && builds.includes(head)
    ? builds.slice(builds.indexOf(base) + 1, builds.indexOf(head))
    : [];
}

export function middleOf(builds: readonly string[]): string | undefined {
  return builds[Math.floor((builds.length - 1) / 2)];
}

export function commandFor({ suite, plan, module, abi }: Run, name: string): string {
  const ofConsole = plan && runCommand({ suite, plan: plan.name, module, abi, case: name });
  return ofConsole ?? `atest ${shellWord(`${module}:${name}`)}`;
}
