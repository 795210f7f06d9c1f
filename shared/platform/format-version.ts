import { Problem } from '../model/errors';

/** Covers the data folder's tables and every stored document and block. Raising it takes a list of steps in functions/migrations.ts. */
export const FORMAT_VERSION = 2;

export function refuseNewerFormat(where: string, version: number): void {
  if (version <= FORMAT_VERSION) return;
  const message = `${where} has format version ${version}, and this vts-dashboard reads up to ${FORMAT_VERSION}.`;
  throw new Problem(400, `${message} A newer release wrote it; upgrade to open it.`);
}
