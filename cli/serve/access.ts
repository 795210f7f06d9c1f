import { resolve } from 'node:path';
import { configuresSignIn } from '../../shared/auth';
import { listTokens } from '../../shared/auth/store';
import { isLoopback } from '../../shared/http/origin';
import { finishSignIn } from '../../shared/model/api/access';
import { LIMITS } from '../../shared/model/limits';
import type { Settings } from '../../shared/model/settings';
import type { Services } from '../../shared/storage/services';
import type { TlsFiles } from './listener';

/** A loopback server with a public address is behind a proxy, and so within everyone's reach too. */
export function isExposed(host: string, { VTS_PUBLIC_URL }: Settings): boolean {
  return !isLoopback(host) || (VTS_PUBLIC_URL !== undefined && !isLoopback(new URL(VTS_PUBLIC_URL).hostname));
}

/** What whoever starts the server has still to do before people can sign in. */
export async function accessHints(
  { host, data, tlsCert }: TlsFiles & { host: string; data: string },
  { entities, settings }: Services,
): Promise<string[]> {
  if (!isExposed(host, settings) && !configuresSignIn(settings)) return [];
  const hints: string[] = [];
  const { items: tokens } = await listTokens(entities, { limit: LIMITS.pageItems });
  if (settings.VTS_ADMINISTRATORS.length === 0 && !tokens.some(({ role }) => role === 'administrator')) {
    hints.push(
      'Sign-in is required, and there is no administrator yet. Create your token with:\n' +
        `  vts-dashboard token create NAME --role administrator --email ADDRESS --data ${JSON.stringify(resolve(data))}`,
    );
  }
  if (settings.VTS_OIDC_ISSUER && settings.VTS_PUBLIC_URL) {
    const callback = new URL(finishSignIn.path, settings.VTS_PUBLIC_URL).href;
    hints.push(
      `People sign in through ${settings.VTS_OIDC_ISSUER}. Its redirect URI for this server must be ${callback}`,
    );
  }
  if (!isLoopback(host) && !tlsCert && !settings.VTS_PUBLIC_URL) {
    hints.push(
      'This is plain HTTP: tokens cross the network readable, and browsers on other machines cannot sign in. ' +
        'Add --tls-cert and --tls-key, or see docs/access.md.',
    );
  }
  return hints;
}
