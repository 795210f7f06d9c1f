/** Begins the name of each subplan that the dashboard writes, by which a run of one is known. */
export const OWN_SUBPLAN = 'vts-left-';

/** Only letters, digits and `._-`, since it is a file's name and a word of a command. */
export function subplanName(plan: string, { product, build }: { product: string; build: string }): string {
  return `${OWN_SUBPLAN}${plan}-${product}-${build}`.replace(/[^\w.-]/g, '_').slice(0, 100);
}
