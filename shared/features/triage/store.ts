import type { Entities, EntityReader } from '../../platform/entities';
import { Kind } from '../../storage/kind';

interface StoredTracker {
  type: 'jira' | 'github' | 'gitlab' | 'redmine' | 'template';
  url: string;
  projectId?: string;
  issueTypeId?: string;
  maxUrlLength?: number;
}

const TRACKER = new Kind<void, StoredTracker>('Tracker', () => ['only']);

export function getTracker(reader: EntityReader): Promise<StoredTracker | undefined> {
  return TRACKER.get(reader);
}

export function setTracker(entities: Entities, tracker: StoredTracker | undefined): Promise<void> {
  return tracker ? entities.put([TRACKER.entity(undefined, tracker)]) : entities.delete([TRACKER.key()]);
}
