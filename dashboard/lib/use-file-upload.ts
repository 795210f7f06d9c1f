import { useEffect, useRef, useState } from 'react';
import { getSession } from '../../shared/model/api/access';
import { getUpload, postUpload } from '../../shared/model/api/uploads';
import { UploadParameters, type Upload } from '../../shared/model/upload';
import { explain } from '../components/states';
import { call, refreshAll } from './api';
import { checkFields } from './field-faults';
import { fitRequest } from './fit-request';
import { navigate } from './location';
import { pagePaths } from './paths';

const FIRST_POLL_MS = 50;
const LONGEST_POLL_MS = 2000;

/** An upload's parameters, as they were typed. */
type Options = Record<string, string>;

interface Sending {
  upload?: Upload;
  fault?: string;
}

async function ingest(chosen: File, options: Options = {}): Promise<Upload> {
  const filled = Object.entries(options).map(([name, value]) => [name, value.trim() || undefined]);
  const parameters = checkFields(UploadParameters, Object.fromEntries(filled));
  const file = await fitRequest(chosen, await call(getSession));
  const params = await call(postUpload, { query: { ...parameters, fileName: file.name } }, { body: file });
  for (let pause = FIRST_POLL_MS; ; pause = Math.min(LONGEST_POLL_MS, pause * 1.3)) {
    const upload = await call(getUpload, { params });
    if (upload.status === 'rejected') throw new Error(upload.error);
    if (upload.status === 'ingested') return upload;
    await new Promise((resume) => setTimeout(resume, pause));
  }
}

async function outcomeOf(file: File, options?: Options): Promise<Sending> {
  try {
    return { upload: await ingest(file, options) };
  } catch (error) {
    const message = explain(error);
    return { fault: message.startsWith(file.name) ? message : `${file.name}: ${message}` };
  }
}

/** The page that shows most of what the uploads held. */
function resultPath([upload, ...others]: Upload[]): string {
  if (others.length > 0) return pagePaths.uploads();
  const { id, runs = [], plans = [], warnings = [] } = upload!;
  if (warnings.length > 0) return pagePaths.upload(id);
  if (runs.length === 1) return pagePaths.run(runs[0]!.module, runs[0]!.id);
  return plans.length === 1 ? pagePaths.planRun(plans[0]!.id) : pagePaths.upload(id);
}

/**
 * Uploads the files that are chosen, or dropped anywhere on the page, one after another, and then opens their results.
 * If any was refused it stays, and says so until that is dismissed: a later file never hides an earlier one's fault.
 */
export function useFileUpload() {
  const [options, setOptions] = useState<Options>();
  const [waiting, setWaiting] = useState(0);
  const [sent, setSent] = useState<Sending[]>([]);
  const queue = useRef(Promise.resolve());

  function send(files: FileList | null | undefined) {
    for (const file of files ?? []) {
      setWaiting((count) => count + 1);
      queue.current = queue.current.then(async () => {
        const outcome = await outcomeOf(file, options);
        setSent((earlier) => [...earlier, outcome]);
        setWaiting((count) => count - 1);
      });
    }
  }

  const faults = sent.flatMap(({ fault }) => fault ?? []);
  const uploads = sent.flatMap(({ upload }) => upload ?? []);
  useEffect(() => {
    if (waiting > 0 || sent.length === 0) return;
    void refreshAll();
    if (faults.length > 0) return;
    setSent([]);
    navigate(resultPath(uploads));
  }, [waiting, sent]);

  useEffect(() => {
    const listening = new AbortController();
    function accept(event: DragEvent) {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      if (event.type === 'drop') send(event.dataTransfer.files);
    }
    for (const type of ['dragover', 'drop'] as const) addEventListener(type, accept, { signal: listening.signal });
    return () => listening.abort();
  }, [options]);

  const resultsPath = uploads.length > 0 ? resultPath(uploads) : undefined;
  return {
    send,
    waiting,
    faults,
    uploadCount: uploads.length,
    resultsPath,
    dismiss: () => setSent([]),
    options,
    setOptions,
  };
}

export type FileUpload = ReturnType<typeof useFileUpload>;
