import type { ProjectSettings, ShownSettings } from '../../../model/api/projects';
import { basePathOf } from '../../../model/projects';
import type { Settings } from '../../../model/settings';
import { parseSource } from '../../../model/settings/source';

/** A project inherits how the server runs, and none of the lab's recipients, retention or source. */
export function settingsOfProject(lab: Settings, name: string, own: ProjectSettings): Settings {
  const below = (url: string | undefined) => url && url.replace(/\/+$/, '') + basePathOf(name);
  const source = parseSource(own.source ?? '');
  return {
    ...lab,
    VTS_PUBLIC_URL: below(lab.VTS_PUBLIC_URL),
    VTS_API_URL: below(lab.VTS_API_URL),
    VTS_MAIL_TO: own.mailTo,
    VTS_KEEP_PRESUBMIT_DAYS: own.keepPresubmitDays,
    VTS_KEEP_POSTSUBMIT_DAYS: own.keepPostsubmitDays,
    VTS_KEEP_LOCAL_DAYS: own.keepLocalDays,
    VTS_KEEP_EVIDENCE_DAYS: own.keepEvidenceDays,
    VTS_SOURCE: source?.type === 'checkout' ? undefined : source,
    VTS_SOURCE_AUTHORIZATION: own.sourceAuthorization,
    VTS_SOURCE_STRIP: own.sourceStrip,
  };
}

export function shownSettings(settings: Settings): ShownSettings {
  const source = settings.VTS_SOURCE;
  return {
    mailTo: settings.VTS_MAIL_TO ?? [],
    keepPresubmitDays: settings.VTS_KEEP_PRESUBMIT_DAYS,
    keepPostsubmitDays: settings.VTS_KEEP_POSTSUBMIT_DAYS,
    keepLocalDays: settings.VTS_KEEP_LOCAL_DAYS,
    keepEvidenceDays: settings.VTS_KEEP_EVIDENCE_DAYS,
    source: source && `${source.type}:${'url' in source ? source.url : source.folder}`,
    sourceStrip: settings.VTS_SOURCE_STRIP,
    hasSourceAuthorization: settings.VTS_SOURCE_AUTHORIZATION !== undefined,
  };
}
