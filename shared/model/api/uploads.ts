import { z } from 'zod';
import { SentParameters, Upload, UploadStatus } from '../upload';
import { endpoint, pageOf, PageQuery } from './endpoint';

const Accepted = z.object({ id: z.string() });

const UploadQuery = SentParameters.extend({
  fileName: z.string().max(1000).optional().describe('The name of the file, for messages and the list of uploads'),
});

export const postUpload = endpoint({
  method: 'post',
  path: '/api/v1/uploads',
  summary:
    'Upload a result file, plain or in a zip, tar, gzip or xz. The same bytes and parameters are the same upload.',
  role: 'uploader',
  query: UploadQuery,
  body: 'bytes',
  response: Accepted,
  status: 202,
});

export const beginDirectUpload = endpoint({
  method: 'post',
  path: '/api/v1/direct-uploads',
  summary: 'Ask where to PUT a file of over 32 MB. Without `put` in the answer, a request can carry it.',
  role: 'uploader',
  body: z.strictObject({ bytes: z.int().min(0) }),
  response: z.object({
    put: z.object({ ticket: z.string(), url: z.string(), headers: z.record(z.string(), z.string()) }).optional(),
  }),
});

export const finishDirectUpload = endpoint({
  method: 'post',
  path: '/api/v1/direct-uploads/:ticket',
  summary: 'Turn a file that was PUT into an upload',
  role: 'uploader',
  query: UploadQuery,
  response: Accepted,
  status: 202,
});

export const postHostReport = endpoint({
  method: 'post',
  path: '/api/datastore',
  summary: "Upload a VTS host's report: base64 of a DashboardPostMessage, which may hold the token",
  role: 'uploader',
  body: 'bytes',
  response: Accepted,
});

export const postSuiteResult = endpoint({
  ...postHostReport,
  path: '/api/test_suite',
  summary: 'Upload the totals of a suite: base64 of a TestSuiteResultMessage, which may hold the token',
});

export const getUpload = endpoint({
  method: 'get',
  path: '/api/v1/uploads/:id',
  summary: 'Get what became of an upload',
  role: 'viewer',
  response: Upload,
});

export const ListedUpload = Upload.extend({
  build: z.string().optional().describe('The build of its first run, or else the one that it was sent with'),
});
export type ListedUpload = z.infer<typeof ListedUpload>;

export const listUploads = endpoint({
  method: 'get',
  path: '/api/v1/uploads',
  summary: 'List the uploads, newest first. Under a search, a short page can still have a cursor.',
  role: 'viewer',
  query: PageQuery.extend({
    status: UploadStatus.optional(),
    search: z
      .string()
      .optional()
      .describe(
        'Words or "quoted phrases" in the file name, sender, build, parameters, or first 100 modules and plans',
      ),
  }),
  response: pageOf(ListedUpload),
});

export const downloadUpload = endpoint({
  method: 'get',
  path: '/api/v1/uploads/:id/raw',
  summary: 'Download an upload as it was stored',
  role: 'administrator',
  response: 'application/octet-stream',
});

export const reingestUpload = endpoint({
  method: 'post',
  path: '/api/v1/uploads/:id/ingest',
  summary: 'Have an upload ingested again',
  role: 'administrator',
  response: Accepted,
  status: 202,
});

export const deleteUpload = endpoint({
  method: 'delete',
  path: '/api/v1/uploads/:id',
  summary: 'Delete an upload and the runs that no other upload carried. The next alert job corrects what they showed.',
  role: 'administrator',
});
