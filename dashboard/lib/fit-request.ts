import type { Session } from '../../shared/model/api/access';
import { LIMITS } from '../../shared/model/limits';
import { BASE_URL } from './paths';

const PACKED_NAME = /\.(zip|t?gz|t?xz)$/i;

/**
 * The file, gzipped if only then does it fit in a request to Google Cloud. The command line sends larger ones
 * straight to the bucket, but these pages call no other origin.
 */
export async function fitRequest(file: File, { signIn, apiUrl = BASE_URL }: Session): Promise<File> {
  if (signIn !== 'iap' || file.size <= LIMITS.requestBytes) return file;
  const packed = PACKED_NAME.test(file.name) ? file : await gzip(file);
  if (packed.size <= LIMITS.requestBytes) return packed;
  throw new Error(
    `${file.name} has more than ${LIMITS.requestBytes / 1e6} MB even when compressed, which is all that this page can ` +
      `send. Send it with a token and the command: vts-dashboard upload --url ${apiUrl} FILE`,
  );
}

async function gzip(file: File): Promise<File> {
  const packed = await new Response(file.stream().pipeThrough(new CompressionStream('gzip'))).blob();
  return new File([packed], `${file.name}.gz`);
}
