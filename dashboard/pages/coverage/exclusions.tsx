import { useMutation } from '@tanstack/react-query';
import { Eye, EyeOff } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { getExclusions, setExclusions, type CoverageEntry } from '../../../shared/model/api/coverage';
import { Field } from '../../components/controls';
import { Form, type Fields } from '../../components/form';
import { Card } from '../../components/page';
import { ActionError, Loaded } from '../../components/states';
import { call, refreshAll, useApi } from '../../lib/api';
import { onFirstClick } from '../../lib/clicks';
import { withParams } from '../../lib/location';
import { useHasRole } from '../../lib/session';

/** Matches this entry and no other, whatever its name holds. */
function patternOf({ type, path }: CoverageEntry): string {
  return `/${path.replace(/[\\*?[\]]/g, '\\$&')}${type === 'folder' ? '/' : ''}`;
}

export function ExcludeButton({ module, entry }: { module: string; entry: CoverageEntry }) {
  const params = { module };
  const own = patternOf(entry);
  const isOwn = useApi(getExclusions, { params }).data?.patterns.includes(own);
  const toggle = useMutation({
    // Calls take turns, and each reads the list afresh, so that quick clicks do not undo one another.
    scope: { id: 'exclusions' },
    async mutationFn(exclude: boolean) {
      const others = (await call(getExclusions, { params })).patterns.filter((pattern) => pattern !== own);
      await call(setExclusions, { params, body: { patterns: exclude ? [...others, own] : others } });
    },
    onSuccess: refreshAll,
  });
  if (entry.excluded && !isOwn) return <a href={withParams({ view: 'exclusions' })}>Rules</a>;
  const verb = entry.excluded ? 'Include' : 'Exclude';
  return (
    <>
      <button
        className="icon-button"
        aria-label={`${verb} ${entry.path}`}
        title={`${verb} this ${entry.type}, in every run of the module`}
        onClick={onFirstClick(() => toggle.mutate(!entry.excluded))}
      >
        {entry.excluded ? <Eye /> : <EyeOff />}
      </button>
      <ActionError error={toggle.error} />
    </>
  );
}

export function ExclusionsCard({ module, heading }: { module: string; heading: ReactNode }) {
  const params = { module };
  const exclusions = useApi(getExclusions, { params });

  // A list that arrives meanwhile must not replace what is being typed.
  const [draft, setDraft] = useState<string>();
  const mayEdit = useHasRole('administrator');
  // Blanks at the start or, escaped, at the end are part of a pattern, so lines are not trimmed.
  const save = ({ patterns = '' }: Fields) =>
    call(setExclusions, { params, body: { patterns: patterns.split('\n').filter((line) => line.trim()) } });
  return (
    <Card heading={heading}>
      <Loaded query={exclusions}>
        {({ patterns }) => (
          <Form
            className="stack exclusions"
            verb={mayEdit ? 'Save' : undefined}
            send={save}
            onDone={() => setDraft(undefined)}
            doneText="Saved."
          >
            <Field
              label="Files to leave out"
              hint="One pattern a line, as in .gitignore, against paths with their project in front. They apply to past runs too."
            >
              <textarea
                name="patterns"
                className="mono"
                rows={8}
                spellCheck={false}
                readOnly={!mayEdit}
                placeholder={mayEdit ? 'None. For example: *.pb.cc' : 'None. An administrator can add some.'}
                value={draft ?? patterns.join('\n')}
                onChange={({ target }) => setDraft(target.value)}
              />
            </Field>
          </Form>
        )}
      </Loaded>
    </Card>
  );
}
