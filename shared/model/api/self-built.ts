import { z } from 'zod';
import { endpoint } from './endpoint';

export const SelfBuilt = z.strictObject({
  counted: z.boolean().describe('Runs of `eng.*` builds are postsubmit, unless their upload gives a type'),
});
export type SelfBuilt = z.infer<typeof SelfBuilt>;

export const getSelfBuilt = endpoint({
  method: 'get',
  path: '/api/v1/self-built',
  summary: 'Get whether self-built images are counted',
  role: 'viewer',
  response: SelfBuilt,
});

export const putSelfBuilt = endpoint({
  method: 'put',
  path: '/api/v1/self-built',
  summary: 'Choose whether self-built images are counted. If so, the uploads with local runs are ingested again.',
  role: 'administrator',
  body: SelfBuilt,
  response: SelfBuilt,
});
