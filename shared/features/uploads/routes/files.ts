import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { readBody } from '../../../http/body';
import { route, type Call, type Route } from '../../../http/route';
import { beginDirectUpload, finishDirectUpload, postUpload } from '../../../model/api/uploads';
import { InvalidUpload, NotFound, Problem } from '../../../model/errors';
import { LIMITS } from '../../../model/limits';
import { UPLOADS_FOLDER } from '../../../storage/collection';
import type { Services } from '../../../storage/services';
import { acceptContent, acceptObject, Checksum, type Submission } from '../accept';
import { requireStoredUpload } from '../records';

const UPLOAD_LIMIT = { bytes: LIMITS.uploadBytes, refusal: 'The upload is larger than the limit of 2 GiB.' };
const REQUEST_LIMIT = {
  bytes: LIMITS.requestBytes,
  refusal: 'A request carries at most 32 MB here. Compress the file, or send it with `vts-dashboard upload`.',
};

async function submissionOf(
  { query, caller }: Pick<Call<typeof postUpload>, 'query' | 'caller'>,
  { entities }: Services,
): Promise<Submission> {
  const { fileName, ...parameters } = query;
  if (parameters.logsOf && (await requireStoredUpload(entities, parameters.logsOf)).life.status !== 'ingested') {
    throw new Problem(409, 'Logs can be sent only for an upload that has been ingested.');
  }
  return { kind: 'file', parameters, fileName, uploadedBy: caller.name };
}

async function* refuseEmpty(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let isEmpty = true;
  for await (const chunk of chunks) {
    isEmpty = false;
    yield chunk;
  }
  if (isEmpty) throw new InvalidUpload('The upload is empty. Send the file as the body of the request.');
}

function directObject(ticket: string): string {
  return `${UPLOADS_FOLDER}direct-${ticket}`;
}

export const fileRoutes: Route[] = [
  route(postUpload, async (call, services) => {
    const body = readBody(call.request, services.objects.signPut ? REQUEST_LIMIT : UPLOAD_LIMIT);
    return { id: await acceptContent(services, await submissionOf(call, services), refuseEmpty(body)) };
  }),

  route(beginDirectUpload, async ({ body }, { objects }) => {
    if (body.bytes > UPLOAD_LIMIT.bytes) throw new Problem(413, UPLOAD_LIMIT.refusal);
    const ticket = randomUUID();
    const signed = await objects.signPut?.(directObject(ticket), UPLOAD_LIMIT.bytes);
    return { put: signed && { ticket, ...signed } };
  }),

  route(finishDirectUpload, async (call, services) => {
    const { ticket } = call.params;
    const stored = z.uuid().safeParse(ticket).success && (await services.objects.stat(directObject(ticket)));
    if (!stored) throw new NotFound('file for the ticket', ticket);
    if (stored.size > UPLOAD_LIMIT.bytes) throw new Problem(413, UPLOAD_LIMIT.refusal);
    const checksum = new Checksum();
    for await (const chunk of services.objects.read(stored.name)) checksum.add(chunk);
    // The object stays even if it is a repeat: this call may be made again, or was made with other parameters.
    const { id } = await acceptObject(services, await submissionOf(call, services), stored.name, checksum);
    return { id };
  }),
];
