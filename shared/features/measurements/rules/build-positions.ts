import { firstIndexWhere } from '../../../model/lists';
import { buildOrder, orderingOf, type BuildPlace } from '../../runs/rules';

/** Finds a build among sorted ones. One that has been deleted gets the position of the last before it, or -1. */
export function positionsIn(builds: readonly BuildPlace[]): (place: BuildPlace) => number {
  const positions = new Map(builds.map(({ key }, at) => [key, at]));
  const order = buildOrder(orderingOf(builds));
  return (place) =>
    positions.get(place.key) ?? firstIndexWhere(builds.length, (at) => order(builds[at]!, place) > 0) - 1;
}
