import { alwaysOpen, type Route } from '../../../http/route';
import { fileRoutes } from './files';
import { hostRoutes } from './hosts';
import { rawRoutes } from './raw';
import { selfBuiltRoutes } from './self-built';

/** Every route that touches raw uploads or the topic. */
export const uploadRoutes: Route[] = [
  ...[...hostRoutes, ...fileRoutes].map(alwaysOpen),
  ...rawRoutes,
  ...selfBuiltRoutes,
];
