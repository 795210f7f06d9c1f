import { accessRoutes } from '../../shared/features/access';
import { breakageRoutes } from '../../shared/features/breakages';
import { changeRoutes } from '../../shared/features/changes';
import { compareRoutes } from '../../shared/features/compare';
import { evidenceRoutes } from '../../shared/features/evidence';
import { deviceRoutes } from '../../shared/features/devices';
import { historyRoutes } from '../../shared/features/history';
import { knownIssueRoutes } from '../../shared/features/issues';
import { measurementRoutes } from '../../shared/features/measurements';
import { notificationRoutes } from '../../shared/features/notifications';
import { ownerRoutes } from '../../shared/features/owners';
import { planRoutes } from '../../shared/features/plans';
import { readinessRoutes } from '../../shared/features/readiness';
import { reportRoutes } from '../../shared/features/report';
import { runRoutes } from '../../shared/features/runs';
import { projectRoutes } from '../../shared/features/projects';
import { queueRoutes } from '../../shared/features/triage';
import { searchRoutes } from '../../shared/features/search';
import { activityRoutes, metricRoutes } from '../../shared/features/upkeep';
import { uploadRecordRoutes } from '../../shared/features/uploads';
import { route, type Route } from '../../shared/http/route';
import { getHealth } from '../../shared/model/api/health';

/** Every route that needs only the entities. */
export const queryRoutes: Route[] = [
  route(getHealth, async () => ({ status: 'ok' as const })),
  ...runRoutes,
  ...uploadRecordRoutes,
  ...notificationRoutes,
  ...accessRoutes,
  ...projectRoutes,
  ...planRoutes,
  ...readinessRoutes,
  ...evidenceRoutes,
  ...historyRoutes,
  ...changeRoutes,
  ...measurementRoutes,
  ...breakageRoutes,
  ...knownIssueRoutes,
  ...ownerRoutes,
  ...queueRoutes,
  ...compareRoutes,
  ...deviceRoutes,
  ...searchRoutes,
  ...reportRoutes,
  ...metricRoutes,
  ...activityRoutes,
];
