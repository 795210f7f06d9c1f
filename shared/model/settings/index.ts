import { z } from 'zod';
import { Problem } from '../errors';
import { AuthSettings } from './auth';
import { NotifySettings } from './notify';
import { OperationsSettings } from './operations';
import { SourceSettings } from './source';

/** Environment variables, the same on both platforms. */
export const Settings = z
  .object({
    VTS_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
    /** The address at which people reach the dashboard, for links in messages. */
    VTS_PUBLIC_URL: z.url({ protocol: /^https?$/ }).optional(),
    /** The address that hosts and scripts use, where that is another: the dashboard's may be behind IAP. */
    VTS_API_URL: z.url({ protocol: /^https?$/ }).optional(),
    ...AuthSettings.shape,
    ...NotifySettings.shape,
    ...SourceSettings.shape,
    ...OperationsSettings.shape,
  })
  .refine(
    (all) => new Set([all.VTS_OIDC_ISSUER, all.VTS_OIDC_CLIENT_ID, all.VTS_OIDC_CLIENT_SECRET].map(Boolean)).size === 1,
    {
      path: ['VTS_OIDC_ISSUER'],
      error: 'it goes together with VTS_OIDC_CLIENT_ID and VTS_OIDC_CLIENT_SECRET; set all three',
    },
  );
export type Settings = z.infer<typeof Settings>;

/** An empty variable counts as unset, which is how deployment tools spell that. */
export function readEnvironment<Schema extends z.ZodType>(
  schema: Schema,
  environment: Record<string, string | undefined>,
): z.output<Schema> {
  const parsed = schema.safeParse(Object.fromEntries(Object.entries(environment).filter(([, value]) => value)));
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  throw new Problem(400, `A setting is not valid. ${faults.join('; ')}`);
}
