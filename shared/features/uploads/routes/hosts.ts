import type { Request } from 'express';
import { splitAccessToken } from '../../../formats/vts/token';
import { holdBody } from '../../../http/body';
import { route, type BodyWithToken, type Route } from '../../../http/route';
import { postHostReport, postSuiteResult } from '../../../model/api/uploads';
import { InvalidUpload } from '../../../model/errors';
import { LIMITS } from '../../../model/limits';
import type { UploadKind } from '../../../model/upload';
import { acceptContent } from '../accept';

const REPORT_LIMIT = { bytes: LIMITS.requestBytes, refusal: "A host's report is larger than the limit of 32 MB." };

async function splitToken(request: Request): Promise<BodyWithToken> {
  return splitAccessToken(await holdBody(request, REPORT_LIMIT));
}

function hostRoute(endpoint: typeof postHostReport | typeof postSuiteResult, kind: UploadKind): Route {
  const accept = route(endpoint, async ({ request, caller }, services) => {
    const content = request.body as Buffer;
    if (content.length === 0) throw new InvalidUpload('The message is empty: it holds no report.');
    return { id: await acceptContent(services, { kind, parameters: {}, uploadedBy: caller.name }, content) };
  });
  return { ...accept, splitToken };
}

export const hostRoutes = [hostRoute(postHostReport, 'host-report'), hostRoute(postSuiteResult, 'suite-result')];
