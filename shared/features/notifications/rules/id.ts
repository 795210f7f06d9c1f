import { digestOf } from '../../../model/digest';
import type { NotificationDraft } from '../../../model/notification';

/** The same for the same event, so a job that is repeated tells nothing twice. */
export function notificationId(draft: Pick<NotificationDraft, 'kind' | 'module' | 'identity'>): string {
  return digestOf(draft.kind, draft.module, draft.identity);
}
