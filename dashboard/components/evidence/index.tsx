import { Download, Maximize2 } from 'lucide-react';
import { useState } from 'react';
import { type Evidence, getEvidence } from '../../../shared/model/api/evidence';
import type { Crash } from '../../../shared/model/crash';
import { LOG_LEVELS } from '../../../shared/model/logcat';
import { useApi } from '../../lib/api';
import { plural } from '../../lib/format';
import { pagePaths } from '../../lib/paths';
import { Badge } from '../badges';
import { Select } from '../controls';
import { ActionError, Notice } from '../states';
import { ExternalLink } from '../text';
import { type FailureRef, KIND_NAMES, LogLines, type View } from './log-lines';
import './evidence.css';

export type { FailureRef, View };

const LEVEL_NAMES = ['All levels', 'Debug and up', 'Info and up', 'Warnings and up', 'Errors and up', 'Fatal'];
const FRAMES_SHOWN = 2;

export function useEvidence({ module, id, name }: FailureRef) {
  return useApi(getEvidence, { params: { module, id }, query: { name, lines: 0 } });
}

/** Below a failure's heading. It is nothing where the failure has no evidence. */
export function InlineEvidence(failure: FailureRef) {
  const { data, error } = useEvidence(failure);
  const [view, setView] = useState<View>({});
  if (!data || data.crashes.length + data.files.length === 0) return <ActionError error={error} />;
  const onChange = (change: View) => setView({ ...view, ...change });
  return <EvidenceViewer failure={failure} evidence={data} view={view} onChange={onChange} isInline />;
}

interface ViewerProps {
  failure: FailureRef;
  evidence: Evidence;
  view: View;
  onChange(change: View): void;
  isInline?: boolean;
}

export function EvidenceViewer({ failure, evidence, view, onChange, isInline }: ViewerProps) {
  const { crashes, files, logs, isCarried } = evidence;
  const place = logs[Number(view.log)] ? Number(view.log) : 0;
  const log = logs[place];
  const media = files.filter(({ type }) => type === 'image' || type === 'video');
  const links = files.filter(({ type }) => type === 'link');
  const goTo = (line: number) => onChange({ log: '', level: '', tag: '', find: '', line: String(line) });
  const textBox = (name: 'tag' | 'find', label: string) => (
    <input
      type="search"
      className={`log-${name}`}
      aria-label={label}
      placeholder={label}
      spellCheck={false}
      value={view[name] ?? ''}
      onChange={(event) => onChange({ [name]: event.target.value })}
    />
  );
  return (
    <div className={`evidence stack ${isInline ? '' : 'is-whole-page'}`}>
      {crashes.length > 0 && (
        <ul className="crashes" aria-label="Crashes">
          {crashes.map((crash, at) => (
            <CrashLine key={at} crash={crash} goTo={goTo} />
          ))}
        </ul>
      )}
      {log && !log.isOwn && (
        <Notice tone="neutral">
          No marker sets this case apart here, so this is the whole file, with other cases' lines.
        </Notice>
      )}
      <div className="evidence-body">
        {log && (
          <div className="log">
            <div className="row log-tools">
              {logs.length > 1 && (
                <Select
                  label="Log"
                  value={String(place)}
                  options={logs.map(({ name }, at) => ({ value: String(at), label: name }))}
                  onChange={(chosen) => onChange({ log: chosen, line: '' })}
                />
              )}
              <Select
                label="Level"
                value={view.level ?? ''}
                options={LOG_LEVELS.map((level, at) => ({ value: at > 0 ? level : '', label: LEVEL_NAMES[at]! }))}
                onChange={(level) => onChange({ level })}
              />
              {textBox('tag', 'Tag')}
              {textBox('find', 'Search the log')}
              <a className="icon-button" href={log.url} download aria-label="Download the log" title="Download the log">
                <Download />
              </a>
              {isInline && (
                <a
                  className="icon-button"
                  href={pagePaths.evidence(failure.module, failure.id, failure.name, view)}
                  aria-label="Open on a whole page"
                  title="Open on a whole page"
                >
                  <Maximize2 />
                </a>
              )}
            </div>
            <LogLines key={log.url} {...{ failure, place, log, view, onChange }} crashes={place === 0 ? crashes : []} />
            <small className="log-note clip" title={log.name}>
              {plural(log.lineCount, 'line')} of {log.name}
              {isCarried && ', from an earlier attempt'}
            </small>
          </div>
        )}
        {media.length > 0 && (
          <div className="screenshots">
            {media.map(({ name, url, type }) =>
              type === 'video' ? (
                <video key={url} src={url} controls aria-label={name} />
              ) : (
                <a key={url} href={url} download title={name}>
                  <img src={url} alt={name} />
                </a>
              ),
            )}
          </div>
        )}
      </div>
      {links.length > 0 && (
        <div className="row">
          {links.map(({ name, url }, at) => (
            <ExternalLink key={at} url={url}>
              {name}
            </ExternalLink>
          ))}
        </div>
      )}
    </div>
  );
}

function CrashLine({ crash, goTo }: { crash: Crash; goTo(line: number): void }) {
  const { kind, process, summary, frames, line, isBackground } = crash;
  const where = crash.signature.split(' at ')[1]?.split(' < ') ?? frames;
  return (
    <li>
      <Badge tone={isBackground || kind === 'low-memory' || kind === 'reboot' ? 'warn' : 'bad'}>
        {KIND_NAMES[kind]}
      </Badge>
      <span className="grow wrap">
        <span className="strong">{process}</span> {summary}
        {isBackground && <span className="muted"> · It also crashes during tests that pass, so it is not blamed.</span>}
        {where.length > 0 && <code className="muted clip">{where.slice(0, FRAMES_SHOWN).join(' ← ')}</code>}
      </span>
      {line !== undefined && (
        <button className="button" onClick={() => goTo(line)}>
          Line {line}
        </button>
      )}
    </li>
  );
}
