import { useMutation } from '@tanstack/react-query';
import { Upload as UploadIcon } from 'lucide-react';
import { useEffect } from 'react';
import { getSession } from '../../shared/model/api/access';
import { getUpload, postUpload } from '../../shared/model/api/uploads';
import type { Upload } from '../../shared/model/upload';
import { pagePaths } from '../lib/paths';
import { ActionError, explain, Notice } from './states';
import { call, refreshAll } from '../lib/api';
import { plural } from '../lib/format';
import { navigate } from '../lib/location';
import { useHasRole } from '../lib/session';
import { fitRequest } from '../lib/fit-request';

const FIRST_POLL_MS = 50;
const LONGEST_POLL_MS = 2000;

async function ingest(file: File): Promise<Upload> {
  const params = await call(postUpload, { query: { fileName: file.name } }, { body: file });
  for (let pause = FIRST_POLL_MS; ; pause = Math.min(LONGEST_POLL_MS, pause * 1.3)) {
    const upload = await call(getUpload, { params });
    if (upload.status === 'rejected') throw new Error(upload.error);
    if (upload.status === 'ingested') return upload;
    await new Promise((resume) => setTimeout(resume, pause));
  }
}

/** A file that is refused does not keep back those after it. */
async function ingestAll(files: File[]): Promise<Upload[]> {
  const session = await call(getSession);
  const [uploads, faults]: [Upload[], string[]] = [[], []];
  for (const file of files) {
    try {
      uploads.push(await ingest(await fitRequest(file, session)));
    } catch (error) {
      const message = explain(error);
      faults.push(message.startsWith(file.name) ? message : `${file.name}: ${message}`);
    }
  }
  if (faults.length === 0) return uploads;
  if (uploads.length > 0)
    faults.push(`${plural(uploads.length, 'other file')} ${uploads.length === 1 ? 'was' : 'were'} uploaded.`);
  throw new Error(faults.join(' '));
}

/** The page that shows most of what the uploads held. */
function resultPath([upload, ...others]: Upload[]): string {
  if (others.length > 0) return pagePaths.uploads();
  const { id, runs = [], plans = [], warnings = [] } = upload!;
  if (warnings.length > 0) return pagePaths.upload(id);
  if (runs.length === 1) return pagePaths.run(runs[0]!.module, runs[0]!.id);
  return plans.length === 1 ? pagePaths.planRun(plans[0]!.id) : pagePaths.upload(id);
}

/** Uploads the files that are chosen, or dropped anywhere on the page, and then opens their results. */
export function useFileUpload() {
  const { mutate, isPending, error } = useMutation({ mutationFn: ingestAll, onSettled: () => void refreshAll() });
  function send(files: FileList | null | undefined) {
    if (files?.length) mutate([...files], { onSuccess: (uploads) => navigate(resultPath(uploads)) });
  }
  useEffect(() => {
    const listening = new AbortController();
    function accept(event: DragEvent) {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      if (event.type === 'drop') send(event.dataTransfer.files);
    }
    for (const type of ['dragover', 'drop'] as const) addEventListener(type, accept, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return { send, isPending, error };
}

export type FileUpload = ReturnType<typeof useFileUpload>;

export function UploadButton({ upload, primary }: { upload: FileUpload; primary?: boolean }) {
  if (!useHasRole('uploader')) return null;
  return (
    <label className={primary ? 'button primary' : 'button'}>
      <UploadIcon />
      Upload results
      <input
        type="file"
        multiple
        className="visually-hidden"
        disabled={upload.isPending}
        onChange={({ target }) => {
          upload.send(target.files);
          // Choosing the same file again is then a change too.
          target.value = '';
        }}
      />
    </label>
  );
}

export function UploadState({ upload }: { upload: FileUpload }) {
  return upload.isPending ? <Notice>Uploading and reading the results…</Notice> : <ActionError error={upload.error} />;
}
