import { SlidersHorizontal, Upload as UploadIcon } from 'lucide-react';
import { RunType } from '../../shared/model/run';
import { plural } from '../lib/format';
import { useHasRole } from '../lib/session';
import type { FileUpload } from '../lib/use-file-upload';
import { Field } from './controls';
import { Notice } from './states';

const OPTION_LABELS = { module: 'Module', build: 'Build', branch: 'Branch', target: 'Target' };
const AS_IN_FILE = 'As the file says';

export function UploadButton({ upload, primary }: { upload: FileUpload; primary?: boolean }) {
  if (!useHasRole('uploader')) return null;
  return (
    <span className="row upload-buttons">
      <label className={primary ? 'button primary' : 'button'}>
        <UploadIcon />
        Upload results
        <input
          type="file"
          multiple
          className="visually-hidden"
          onChange={({ target }) => {
            upload.send(target.files);
            // Choosing the same file again is then a change too.
            target.value = '';
          }}
        />
      </label>
      {/* Closing the options clears them, so that none applies unseen. */}
      <button
        className="button"
        aria-expanded={Boolean(upload.options)}
        onClick={() => upload.setOptions(upload.options ? undefined : {})}
      >
        <SlidersHorizontal />
        Set module or build
      </button>
    </span>
  );
}

/** The options, if they are open, and what became of the files. */
export function UploadState({ upload }: { upload: FileUpload }) {
  const { waiting, faults, uploadCount, resultsPath } = upload;
  const others =
    uploadCount > 0 ? [`${plural(uploadCount, 'other file')} ${uploadCount === 1 ? 'was' : 'were'} uploaded.`] : [];
  return (
    <>
      {upload.options && <UploadOptions upload={upload} />}
      {faults.length > 0 && (
        <div className="row">
          <div className="grow upload-faults">
            <Notice tone="bad">{[...faults, ...others].join(' ')}</Notice>
          </div>
          {resultsPath && (
            <a className="button" href={resultsPath}>
              Open the results
            </a>
          )}
          <button className="button" onClick={upload.dismiss}>
            Dismiss
          </button>
        </div>
      )}
      {waiting > 0 && <Notice>Uploading and reading {plural(waiting, 'file')}…</Notice>}
    </>
  );
}

function UploadOptions({ upload: { options = {}, setOptions } }: { upload: FileUpload }) {
  const inputOf = (name: string) => ({
    value: options[name] ?? '',
    onChange: ({ target }: { target: { value: string } }) => setOptions({ ...options, [name]: target.value }),
  });
  return (
    <section className="card card-body upload-options" aria-label="Upload options">
      <p className="muted">These apply to every file that you now drop or choose, in place of what it says.</p>
      {Object.entries(OPTION_LABELS).map(([name, label]) => (
        <Field key={name} label={label}>
          <input placeholder={AS_IN_FILE} spellCheck={false} {...inputOf(name)} />
        </Field>
      ))}
      <Field label="Type">
        <select {...inputOf('type')}>
          <option value="">{AS_IN_FILE}</option>
          {RunType.options.map((type) => (
            <option key={type}>{type}</option>
          ))}
        </select>
      </Field>
    </section>
  );
}
