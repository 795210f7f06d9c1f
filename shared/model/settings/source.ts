import { z } from 'zod';

const HOSTS = /^(gitiles|gerrit|github):(.+)$/;

export type Source = { type: 'gitiles' | 'gerrit' | 'github'; url: string } | { type: 'checkout'; folder: string };

export function parseSource(text: string): Source | undefined {
  if (/^checkout:./.test(text)) return { type: 'checkout', folder: text.slice('checkout:'.length) };
  const [, type, url = ''] = HOSTS.exec(text) ?? [];
  // A query, a fragment or credentials would swallow what is appended, or end up in a message.
  if (!/^https?:\/\/[^?#@]+$/.test(url) || !URL.canParse(url)) return undefined;
  return { type: type as 'gitiles' | 'gerrit' | 'github', url: url.replace(/\/+$/, '') };
}

export const SourceSettings = z.object({
  /** Where the text of covered files comes from. A file's project is appended to the address or folder. */
  VTS_SOURCE: z
    .string()
    .refine(
      parseSource,
      'expected gitiles:URL, gerrit:URL, github:URL or checkout:FOLDER, with no query or credentials',
    )
    .transform((text) => parseSource(text)!)
    .optional(),
  /** The Authorization header for that host. */
  VTS_SOURCE_AUTHORIZATION: z
    .string()
    .regex(/^\w+ [\x21-\x7e]+$/, 'expected a scheme and a credential, such as Bearer TOKEN')
    .optional(),
  /** The folder that was built in, to take off the front of LCOV and Cobertura paths. */
  VTS_SOURCE_STRIP: z.string().optional(),
});
