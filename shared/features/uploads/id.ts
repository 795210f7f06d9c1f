import type { Upload } from '../../model/upload';
import { digestOf } from '../../storage/keys';

/** The same bytes, sent in the same way, are one upload. The CLI uses this to ask whether it has sent a file before. */
export function uploadIdOf(
  sha256: string,
  { kind, parameters, fileName }: Pick<Upload, 'kind' | 'parameters' | 'fileName'>,
): string {
  return digestOf(sha256, kind, Object.entries(parameters).sort(), fileName);
}
