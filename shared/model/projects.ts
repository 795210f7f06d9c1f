import { z } from 'zod';

/** The lab's own project, at the root address. */
export const DEFAULT_PROJECT = 'default';

export const ProjectName = z
  .string()
  .regex(/^[a-z0-9][a-z0-9-]{0,39}$/, 'expected up to 40 small letters, digits and hyphens, such as acme-tv');

/** What comes before the paths of its pages and routes. */
export function basePathOf(project = DEFAULT_PROJECT): string {
  return project === DEFAULT_PROJECT ? '' : `/p/${project}`;
}
